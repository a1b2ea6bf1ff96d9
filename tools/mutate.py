"""Breaks the rules and the cap in a copy of the project, one small change at a time, and prints
each change that the tests do not notice: python -m tools.mutate [FILE…]
"""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.data import ROOT

TARGETS = [
    *sorted(ROOT.glob("bot/kaijudex/rules/**/*.py")),
    ROOT / "bot/kaijudex/services/attacks.py",
]
_TESTED_WITH = {"attacks": "monsters"}
_PAIRS = [
    *[(ast.Eq, ast.NotEq), (ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.In, ast.NotIn)],
    *[(ast.Is, ast.IsNot), (ast.Add, ast.Sub), (ast.Mult, ast.FloorDiv), (ast.And, ast.Or)],
    *[(ast.BitAnd, ast.BitOr), (ast.USub, ast.UAdd)],
]
_OPPOSITE = dict(_PAIRS) | {b: a for a, b in _PAIRS}
_OTHER_NAME = {"min": "max", "max": "min", "any": "all", "all": "any", "ceil": "int"}


def changes(node):
    """Each is a field of the node and a wrong value for it."""
    match node:
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                yield "ops", [*ops[:index], _OPPOSITE[type(op)](), *ops[index + 1 :]]
        case ast.Constant(value=bool(value)):
            yield "value", not value
        case ast.Constant(value=int(value) | float(value)):
            yield "value", value + 1
        case ast.Name(id=name) if name in _OTHER_NAME:
            yield "id", _OTHER_NAME[name]
        case ast.If(test=test) | ast.IfExp(test=test):
            yield "test", ast.UnaryOp(ast.Not(), test)
        case ast.Expr(value=ast.Call()):
            yield "value", ast.Constant(None)
        case _ if type(getattr(node, "op", None)) in _OPPOSITE:
            yield "op", _OPPOSITE[type(node.op)]()


def mutants(source):
    tree = ast.parse(source)
    annotations = {
        part
        for node in ast.walk(tree)
        for field in ("annotation", "returns")
        if getattr(node, field, None)
        for part in ast.walk(getattr(node, field))
    }
    for node in [node for node in ast.walk(tree) if node not in annotations]:
        for field, wrong in list(changes(node)):
            right = getattr(node, field)
            setattr(node, field, wrong)
            yield node.lineno, ast.unparse(node).partition("\n")[0], ast.unparse(tree)
            setattr(node, field, right)


def tests_pass(project, target):
    layer = Path("tests", target.relative_to(ROOT / "bot/kaijudex").parts[0])
    name = _TESTED_WITH.get(target.stem, target.stem)
    closest = [path for path in [layer / f"test_{name}.py"] if (project / path).exists()]
    chosen = [*closest, layer] if layer.name == "rules" else [*(closest or [layer]), "-k", "sqlite"]
    command = [sys.executable, "-B", "-m", "pytest", "-x", *chosen]
    environment = os.environ | {"PYTHONPATH": str(project / "bot")}
    try:
        return not subprocess.run(
            command, cwd=project, env=environment, capture_output=True, timeout=40
        ).returncode
    except subprocess.TimeoutExpired:
        return False


if __name__ == "__main__":
    tried = survived = 0
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        for target in [Path(name).resolve() for name in sys.argv[1:]] or TARGETS:
            copy = project / target.relative_to(ROOT)
            original = copy.read_text()
            assert tests_pass(project, target), "the tests fail before any change"
            for line, change, source in mutants(original):
                copy.write_text(source)
                tried += 1
                if tests_pass(project, target):
                    survived += 1
                    print(f"{target.name}:{line}: {change}", flush=True)
            copy.write_text(original)
    print(f"{survived} of {tried} changes went unnoticed")
