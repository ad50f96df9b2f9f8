"""What `factor --save` keeps of a last line without an end."""

from contextlib import ExitStack

import pytest

from limbench.harness.tools.factor.saved.journal import Journal


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("# my notes", True),
        ("# 2024: a good year", True),
        ("METHOD=ECM; PARAM=0; SIGMA=7; B1=50; N=143; X=0x5; PROGRAM=GMP-ECM 7.0.5;", True),
        ("METHOD=ECM; PARAM=0; SIGMA=7; B1=50; N=143;", False),
        ("# 143: fac", False),
        ("# 143: curves 0 to 6", False),
        ("METHOD=ECM; ETYPE=1; A=77", False),
        ("# 143: factor 11 (pri", False),
    ],
)
def test_only_a_torn_line_is_cut_from_a_resume_file(tmp_path, last, kept):
    file = tmp_path / "saved.txt"
    file.write_text(f"# first\n{last}")
    with ExitStack() as stack:
        Journal(file, stack)
    assert file.read_text() == "# first\n" + f"{last}\n" * kept
