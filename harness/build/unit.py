"""The translation unit that turns a configuration into a library.

Only names that the manifest's reader has validated are written into it.
"""

from collections.abc import Iterator, Sequence

from limbench.harness.catalog.configurations import Configuration
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Operation

_CPP_KEYWORDS = frozenset(
    """and auto bool break case char class const continue default delete do double else enum false
    float for friend if inline int long new not or private public register return short signed
    static switch template true union unsigned virtual void volatile while xor""".split()  # noqa: SIM905
)


def generate(
    configuration: Configuration, ops: Sequence[Operation], params: Params, binding: Binding
) -> str:
    variant = configuration.variant
    if variant.source.suffix == ".c":
        return "\n".join([*_macros(configuration, params, binding), _include(configuration), ""])
    lines = [
        '#include "limbench/limbs.cuh"',
        *config_struct("Config", configuration, params, binding),
        _include(configuration, ops[0].name),
    ]
    if variant.field_template:
        field = f"{variant.field_template}<Config>"
        lines += [f'#include "limbench/ops/{ops[0].family.header}"']
        classes = [f"FieldTraits<{field}>", *(f"ops::{o.class_name}<{field}, Config>" for o in ops)]
    elif namespace := variant.algorithm_namespace:
        classes = [f"{namespace}::{n}<Config>" for n in ["Traits", *(o.class_name for o in ops)]]
    else:
        return "\n".join([*lines, ""])
    return "\n".join(
        [
            *lines,
            '#include "limbench/runtime/export.hpp"',
            "const limbench_table* limbench_variant() {",
            "  using namespace limbench;",
            "  return Exported<Config,",
            ",\n".join(f"                  {name}" for name in classes) + ">::table();",
            "}\n",
        ]
    )


def _include(configuration: Configuration, op: str = "") -> str:
    variant = configuration.variant
    return f'#include "{variant.name}/{variant.source_of(op).relative_to(variant.directory)}"'


def _identifier(word: str) -> str:
    return word.replace("-", "_") + "_" * (word in _CPP_KEYWORDS)


def _limbs(params: Params, number: int) -> str:
    return ", ".join(f"{number >> 32 * i & 0xFFFFFFFF:#010x}" for i in range(params.words))


def config_struct(
    name: str, configuration: Configuration, params: Params, binding: Binding
) -> Iterator[str]:
    fields = {k: v for k, v in configuration.settings if isinstance(v, Configuration)}
    for knob, field in fields.items():
        yield from config_struct(f"{name}_{_identifier(knob)}", field, params, binding)
        yield _include(field)
    fixed = binding is Binding.COMPILE
    yield f"namespace limbench {{\nstruct {name} {{"
    yield f'  static constexpr const char* kName = "{configuration.label}";'
    yield f"  static constexpr int kWords = {params.words};"
    yield f"  static constexpr int kBits = {params.bits if fixed else 32 * params.words};"
    yield f"  static constexpr bool kCompileTime = {str(fixed).lower()};"
    yield f"  static constexpr bool kModulusPerItem = {str(binding is Binding.ITEM).lower()};"
    for constant, size in params.sizes.items():
        yield f"  static constexpr int {constant} = {size};"
    for constant, number in params.constants.items() if fixed else ():
        body = f"{{ return {{{_limbs(params, number)}}}; }}"
        yield f"  LIMBENCH_ANYWHERE static constexpr Limbs<kWords> {constant}() {body}"
    for knob, field in fields.items():
        member = _identifier(knob)
        yield f"  using {member} = {field.variant.field_template}<{name}_{member}>;"
    for knob, value in configuration.values():
        member = _identifier(knob)
        if value.number is not None:
            yield f"  static constexpr int {member} = {value.number};"
        else:
            enum = knob.title().replace("-", "")
            words = ", ".join(map(_identifier, configuration.variant.knobs[knob].values))
            chosen = _identifier(str(dict(configuration.settings)[knob]))
            yield f"  enum class {enum} {{ {words} }};"
            yield f"  static constexpr {enum} {member} = {enum}::{chosen};"
    yield "};\n}"


def _macros(configuration: Configuration, params: Params, binding: Binding) -> Iterator[str]:
    """The same facts for plain C. A knob of words is the position of its value in the manifest."""
    yield f'#define LIMBENCH_NAME "{configuration.label}"'
    yield f"#define LIMBENCH_WORDS {params.words}"
    if binding is Binding.COMPILE:
        yield f"#define LIMBENCH_MODULUS {{{_limbs(params, params.p)}}}"
    for knob, value in configuration.values():
        number = value.number
        if number is None:
            words = list(configuration.variant.knobs[knob].values)
            number = words.index(str(dict(configuration.settings)[knob]))
        yield f"#define LIMBENCH_KNOB_{_identifier(knob).upper()} {number}"
