"""cnf, convert and pump, as they are printed."""

import pytest

BALANCED = "S -> aSb | ε"
SIPSER = "S -> ASA | aB\nA -> B | S\nB -> b | ε"


def test_cnf_loads_again_with_the_empty_word(cyk):
    cnf = cyk.json("cnf", "-e", BALANCED)[0]["grammar"]
    answers = cyk.json("check", "-e", cnf, "", "aabb", "aab")
    assert [answer["accepted"] for answer in answers] == [True, True, False]


def test_weighted_cnf_keeps_totals_and_says_so(cyk):
    grammar = "S -> SS [0.3] | a [0.4] | ε [0.3]"
    done = cyk("cnf", "-e", grammar)
    assert "total probability" in done.stderr
    before, after = (cyk.json("score", "-e", text, "", "a", "aaa") for text in (grammar, done.stdout))
    assert [line["log_prob"] for line in after] == pytest.approx([line["log_prob"] for line in before])
    assert "warning" not in cyk("check", "-e", done.stdout, "a").stderr


def test_weights_print_without_rounding_noise_and_never_overflow(cyk):
    assert "[0.16]" in cyk("cnf", "-e", "S -> aSb [0.4] | ε [0.6]", "--order", "hopcroft").stdout
    done = cyk("cnf", "--from", "nltk", "-e", "S -> A [1e200]\nA -> 'a' [1e200]")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("order", ["default", "sipser", "hopcroft", "bin,del,term,unit"])
def test_each_step_is_the_one_before_with_its_changes(cyk, order):
    [result] = cyk.json("cnf", "-e", SIPSER, "--steps", "--order", order)
    rules = {rule["text"] for rule in result["source"]["rules"]}
    for step in result["steps"]:
        added = {rule["text"] for rule in step["added"]}
        rules = rules - {rule["text"] for rule in step["removed"]} | added
        assert {rule["text"] for rule in step["rules"]} == rules
        assert {rule["text"] for rule in step["rules"] if rule["new"]} == added
        assert all(rule["reason"] for rule in step["added"] + step["removed"])
    assert result["grammar"] == cyk("cnf", "-e", SIPSER, "--order", order).stdout


def test_steps_give_the_nullable_set_and_the_unit_pairs(cyk):
    steps = cyk.json("cnf", "-e", SIPSER, "--steps", "--order", "Sipser")[0]["steps"]
    assert [step["pass"] for step in steps] == ["START", "DEL", "UNIT", "BIN", "TERM"]
    assert steps[1]["nullable"] == ["A", "B"]
    assert sorted(steps[2]["unit_pairs"]) == [["A", "B"], ["A", "S"], ["S0", "S"]]


def test_steps_in_text_need_memory_for_one_step_at_a_time(cyk, tmp_path):
    path = tmp_path / "long.txt"
    path.write_text("".join(f"N{i} -> a N{i + 1} b c | d d d\n" for i in range(2000)) + "N2000 -> d d\n")
    words = ["cnf", path, "--steps", "--order", "term,bin,del,unit", "--max-memory", "11M"]
    assert "4. UNIT" in cyk(*words).stdout
    refused = cyk(*words, "--format", "html")
    assert (refused.returncode, refused.stdout) == (3, "")
    assert "showing the steps needs" in refused.stderr


def test_hopcrofts_order_keeps_the_empty_word_with_a_note(cyk):
    done = cyk("cnf", "-e", BALANCED, "--order", "hopcroft")
    assert "drops the empty word" in done.stderr
    assert cyk("check", "-e", done.stdout, "").returncode == 0


def test_an_unsound_order_is_not_run(cyk):
    done = cyk("cnf", "-e", BALANCED, "--order", "start,term,bin,unit,del")
    assert (done.returncode, done.stdout) == (2, "")
    assert "UNIT must come after it" in done.stderr


@pytest.mark.parametrize("name", ["out.txt", "out.cfg", "out.pcfg"])
def test_a_written_grammar_loads_under_its_name(cyk, tmp_path, name):
    assert cyk("cnf", "-e", "S -> 'A' S b | c", "--output", tmp_path / name).returncode == 0
    assert cyk("check", tmp_path / name, "A c b").returncode == 0


def test_normalize(cyk):
    assert cyk("convert", "-e", "S -> aS [1] | b [3]", "--normalize").stdout == "S -> a S [0.25] | b [0.75]\n"
    assert cyk("convert", "-e", "S -> aS | b", "--normalize").stdout == "S -> a S [0.5] | b [0.5]\n"


def test_the_automatons_run_follows_its_moves(cyk):
    accepted, rejected = cyk.json("convert", "-e", "E -> E+E | (E) | n", "--form", "pda", "(n+n)+n", "n+")
    assert (rejected["accepted"], rejected["run"]) == (False, [])
    stack, read = [accepted["automaton"]["start"]], ""
    for configuration in accepted["run"][:-1]:
        move = accepted["automaton"]["moves"][configuration["move"]]
        assert (configuration["stack"], move["pop"]) == (stack, stack[0])
        stack, read = move["push"] + stack[1:], read + move["read"]
    assert (stack, read) == ([], "(n+n)+n")


def inner_nodes(tree):
    return [tree, *(node for child in tree["children"] if "symbol" in child for node in inner_nodes(child))]


@pytest.mark.parametrize("grammar", [("-e", "S -> cT\nT -> aT | b"), ("--from", "abnf", "-e", 's = "c" *"a" "b"\n')])
def test_pump_marks_its_pair_in_the_tree(cyk, grammar):
    [result] = cyk.json("pump", *grammar, "caab", "--copies", 4)
    assert "".join(token for part in "uvxyz" for token in result[part]) == "caab"
    assert ["".join(word["tokens"]) for word in result["pumped"]] == ["c" + "a" * i + "b" for i in range(1, 6)]
    for end in ("upper", "lower"):
        place = result["pair"][end]
        node = inner_nodes(result["tree"])[place["node"]]
        assert (node["symbol"], node["start"], node["end"]) == (result["pair"]["symbol"], place["start"], place["end"])


def test_pump_without_a_pair_gives_the_constant(cyk):
    assert cyk("pump", "-e", "S -> aSb | ab", "ab").returncode == 1
    [result] = cyk.json("pump", "-e", "S -> aSb | ab", "ab")
    assert (result["constant"], "v" in result) == (9, False)


def test_pump_shows_the_labels_that_parse_does(cyk):
    grammar = "#% annotation vertical 2\nS -> NP^S [1]\nNP^S -> 'a' NP^S [0.5] | 'a' [0.5]"
    words = ["--from", "nltk", "-e", grammar, "a a"]
    [result] = cyk.json("pump", *words)
    assert (result["pair"]["symbol"], result["tree"]) == ("NP", cyk.json("parse", *words)[0]["trees"][0]["tree"])
    assert "NP repeats" in cyk("pump", *words).stdout


@pytest.mark.parametrize("output_format", ["text", "markdown", "html", "latex"])
def test_the_automaton_comes_before_its_run(cyk, output_format):
    page = cyk("convert", "-e", BALANCED, "--form", "pda", "ab", "--format", output_format).stdout
    assert page.index("The automaton has") < page.index("An accepting run")


def test_brackets_are_quoted_only_around_a_bar(cyk):
    assert cyk("convert", "-e", "S -> (A | a; A -> S)").stdout == "S -> ( A | a\nA -> S )\n"
    assert cyk("convert", "-e", "S -> (a; S -> a)").stdout == "S -> '(' a | a ')'\n"
