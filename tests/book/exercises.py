"""Running a chapter's cells, and trying its exercises as a reader would."""

import ast
import contextlib
import io
import re
from dataclasses import dataclass

from freshness import SOLUTION

CHECK = re.compile(r"^check\((\d+), .*\)$", re.MULTILINE)
CODE = re.compile(r"```python\n(.*?)```", re.DOTALL)
NOTEBOOK_DISPLAYS = ["_repr_html_", "_repr_markdown_", "_repr_png_", "_repr_mimebundle_"]


def printed(code, namespace, *, display=False):
    """What a cell prints. With `display`, its last value is also drawn, to see that it can be."""
    cell = ast.parse(code)
    ends_in_value = cell.body and isinstance(cell.body[-1], ast.Expr)
    last = ast.unparse(cell.body.pop()) if display and ends_in_value else "None"
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(compile(cell, "<cell>", "exec"), namespace)
        draw(eval(last, namespace))
    return output.getvalue()


def draw(value):
    repr(value)
    for method in NOTEBOOK_DISPLAYS:
        if hasattr(value, method):
            getattr(value, method)()


@dataclass
class Exercise:
    number: int
    check: str  # the line that asks for a verdict
    solution: str  # the folded solution, with its prose
    unanswered: str  # what the cell prints as it comes
    namespace: dict

    @property
    def code(self):
        return CODE.search(self.solution)[1]

    def attempt(self, code):
        """What is printed when `code` is the answer. Later cells do not see its names."""
        return printed(code + self.check, dict(self.namespace))


def exercises(notebook, namespace, *, display=False):
    """Run every cell in `namespace`, pausing at each exercise."""
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], None], strict=True):
        if cell.cell_type != "code":
            continue
        output = printed(cell.source, namespace, display=display)
        check = CHECK.search(cell.source)
        if check:
            solution = SOLUTION.match(following.source)[0]
            yield Exercise(int(check[1]), check[0], solution, output, namespace)


def assert_judged_rightly(exercise):
    """No answer is "not tried yet", and the solution is "right". Returns what that prints."""
    blank = exercise.unanswered
    assert blank.endswith(f"Exercise {exercise.number}: not tried yet.\n"), blank
    output = exercise.attempt(exercise.code)
    assert output.endswith(f"Exercise {exercise.number}: right.\n"), output
    return output
