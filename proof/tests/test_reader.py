"""cyk-verify reads a certificate however it was saved, and names the fault in a broken one."""

from .programs import verify

CERTIFICATE = """cyk-certificate 1
start <S>
rule <S> -> "a" %x30-39,41
input "a" %x41
verdict accepted
node 0
leaf "a"
leaf %x41
end
"""


def test_other_ways_of_saving() -> None:
    shown = 'start: <S>\nrule 0: <S> -> "a" %x30-39,41\ninput: "a" \'A\'\n'
    for text in (
        CERTIFICATE,
        "\ufeff" + CERTIFICATE,
        CERTIFICATE.rstrip(),
        CERTIFICATE.replace("\n", "\r\n"),
        CERTIFICATE.replace("\n", "\r"),
        CERTIFICATE.replace("\n", " \n\n  "),
        CERTIFICATE.replace(" ", "\t"),
    ):
        assert verify(text).stdout == shown + "confirmed: accepted\n"


def test_broken_files() -> None:
    for old, new, message in (
        ("certificate 1", "certificate 2", "line 1: version 2 is unknown"),
        ("cyk-certificate 1", "S -> a", "line 1: not a certificate"),
        (CERTIFICATE, "", "the file is empty"),
        ("end\n", "", "cut short"),
        ("end\n", "end\nnode 0\n", "line 10: text after the end"),
        ("start <S>\n", "", "no start line"),
        ("start <S>\n", "start <S>\nstart <T>\n", "line 3: a second start"),
        ("verdict accepted\n", "", "no verdict"),
        ("node 0", "verdict rejected", "line 6: a second verdict"),
        ("node 0", "node -1", "line 6: expected a number"),
        ("node 0", "node 0\nitem 0 0 0 0", "both a tree and items"),
        ('input "a" %x41\n', "", "line 4: expected an input line"),
        ("30-39", "30-110000", "line 3: %x110000 is beyond Unicode"),
        ("30-39", "30-3G", "line 3: expected 1 to 6 hexadecimal digits"),
        ("<S> ->", "S ->", "line 3: expected a nonterminal"),
        ('"a"', '"\x1b[2J"', "line 3: a control character"),
    ):
        result = verify(CERTIFICATE.replace(old, new))
        assert (result.returncode, result.stdout) == (2, "")
        assert message in result.stderr


def test_a_rule_that_does_not_exist() -> None:
    result = verify(CERTIFICATE.replace("node 0", f"node {2**64}"))
    assert result.returncode == 1
    assert "which does not exist" in result.stdout
