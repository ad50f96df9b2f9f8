"""An export's name, which is that of a C++ type, a CMake target and its files."""

import re
from dataclasses import dataclass

from limbench.harness.support.errors import UsageError

MAX_CHARACTERS = 64
PROJECT_FILE = "CMakeLists.txt"

_TAKEN = {
    # The compiler finds the names of C++ and its library, but may not be nvcc.
    "CUDA": r"cuda|dim3|half2?|threadIdx|block(Idx|Dim)|gridDim|warpSize|min|max"
    r"|(u?(char|short|int|long|longlong)|float|double)[1-4]",
    "C++": r"main|std|concept|requires|char8_t|const(eval|init)|co_(await|return|yield)",
    "CMake": r"all|clean|help|install|test|package|(edit|rebuild)_cache",
    "the export itself": r"(?i:limbench)\w*|test_of_export|TEST_ANYWHERE",
}


@dataclass(frozen=True)
class Name:
    """Its files have a hyphen or a dot after it, so that no two exports share one."""

    text: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", self.text) or "__" in self.text:
            raise self.refused(
                "a name starts with a letter, and goes on with letters, digits and single _"
            )
        if len(self.text) > MAX_CHARACTERS:
            raise UsageError(f"an export's name has at most {MAX_CHARACTERS} characters")
        for owner, pattern in _TAKEN.items():
            if re.fullmatch(pattern, self.text):
                raise self.refused(f"{owner} uses it")

    def __str__(self) -> str:
        return self.text

    def refused(self, reason: str) -> UsageError:
        return UsageError(f"{self.text!r} cannot name an export: {reason}")

    @property
    def header(self) -> str:
        return f"{self}.cuh"

    @property
    def arithmetic(self) -> str:
        return f"{self}-arithmetic.cuh"

    @property
    def test(self) -> str:
        return f"{self}-test.cu"

    @property
    def target(self) -> str:
        return f"{self}.cmake"
