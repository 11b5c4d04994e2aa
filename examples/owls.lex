the	Det 6
owl	N 4
mouse	N 2
she	NP 4
sees	V 7
sleeps	VP 3
