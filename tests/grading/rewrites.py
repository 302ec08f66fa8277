"""Ways to rewrite a right answer that keep its meaning. Each gives cells that define `name`."""

import textwrap


def renamed(code, name):
    return code.replace(f"def {name}(", f"def own_{name}(")


def forwarding(name, to):
    return f"def {name}(*given):\n    return {to}(*given)"


def helper_corrected_later(code, name, check):
    first = f"def own_{name}(*given):\n    return 0\n{forwarding(name, f'own_{name}')}"
    return [first, check, renamed(code, name)]


def set_by_a_call(code, name, check):
    setter = f"def keep(f):\n    global KEPT_{name}\n    KEPT_{name} = f"
    return [
        renamed(code, name),
        f"{setter}\nprint(keep(own_{name}))",
        forwarding(name, f"KEPT_{name}"),
    ]


def table_filled_in_a_loop(code, name, check):
    fill = f"all_{name} = []\nfor f in [own_{name}]:\n    list.append(all_{name}, f)"
    return [renamed(code, name), fill, forwarding(name, f"all_{name}[0]")]


def callable_object(code, name, check):
    return [renamed(code, name), f"class A:\n    __call__ = staticmethod(own_{name})\n{name} = A()"]


def dispatched(code, name, check):
    generic = f"import functools\n@functools.singledispatch\ndef {name}(*given):\n    1 / 0"
    return [renamed(code, name), generic, f"{name}.register(object, own_{name});"]


def from_a_string(code, name, check):
    return [f"exec({code!r})"]


def timed(code, name, check):
    return [f"%%time\n{renamed(code, name)}", f"%time {name} = own_{name}"]


def captured(code, name, check):
    return [f"%%capture\n{code}"]


def run_from_a_file(code, name, check):
    return [f"%%writefile {name}.py\n{code}", f"%run -i {name}.py"]


def indented(code, name, check):
    return ["def unrelated():\n    pass", textwrap.indent(code, "    ")]


def after_a_failure(code, name, check):
    return ["undefined_name", f"{code}\n1 / 0"]


def in_a_branch(code, name, check):
    return [f"if True:\n{textwrap.indent(code, '    ')}\nelse:\n    {name} = None"]


REWRITES = [
    *(helper_corrected_later, set_by_a_call, table_filled_in_a_loop, callable_object, dispatched),
    *(from_a_string, timed, captured, run_from_a_file, indented, after_a_failure, in_a_branch),
]
