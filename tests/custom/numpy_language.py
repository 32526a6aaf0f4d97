"""Evaluates custom code with Python's own interpreter and NumPy, one agent at a time."""

import ast
import math
from types import SimpleNamespace

import numpy as np

REDUCTIONS = {"sum", "mean", "smallest", "largest", "count"}


def length(v):
    return math.hypot(*v)


def unit(v):
    return v / length(v) if v.any() else v


def limit(v, most):
    return v * min(1, most / length(v)) if v.any() else v


def turn(start, end, most):
    if not (start.any() and end.any()):
        return start
    a, b = unit(start), unit(end)
    if math.acos(np.clip(a @ b, -1, 1)) <= most:
        return length(start) * b
    return length(start) * (math.cos(most) * a + math.sin(most) * unit(b - (a @ b) * a))


FUNCTIONS = {
    **{name: getattr(math, name) for name in ("floor", "sqrt", "exp", "log", "sin", "cos")},
    **{"tanh": math.tanh, "atan2": math.atan2, "pi": math.pi, "sign": np.sign, "dot": np.dot},
    **{"length": length, "unit": unit, "limit": limit, "turn": turn, "vector": np.array},
    "clamp": lambda x, low, high: min(max(x, low), high),
    "mix": lambda a, b, t: a + (b - a) * t,
    "cross": lambda a, b: np.cross(a, b) if len(a) == 3 else a[0] * b[1] - a[1] * b[0],
    "rotate": lambda v, a: np.array([[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]]) @ v,
}


class ToPython(ast.NodeTransformer):
    """Makes lists arrays, and the arguments of a reduction functions of the neighbor."""

    def visit_List(self, node):
        return ast.Call(ast.Name("vector", ast.Load()), [self.generic_visit(node)], [])

    def visit_Attribute(self, node):
        self.generic_visit(node)
        if node.attr not in ("x", "y", "z"):
            return node
        return ast.Subscript(node.value, ast.Constant("xyz".index(node.attr)), node.ctx)

    def visit_AugAssign(self, node):
        """Not in place, since arrays are shared."""
        change = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, self.visit(node.value))
        return ast.Assign([node.target], change, lineno=0)

    def visit_Call(self, node):
        self.generic_visit(node)
        if node.func.id in REDUCTIONS:
            texts = [
                f"lambda offset, distance, direction, other, M: {ast.unparse(argument)}"
                for argument in node.args
            ]
            node.args = [ast.parse(text, mode="eval").body for text in texts]
        return node


def reductions_over(neighbors, stand_in):
    """With no neighbor, `stand_in` shows whether the zero is a vector."""

    def terms(term, condition):
        return [term(*each) for each in neighbors if condition is None or condition(*each)]

    def total(term, condition=None):
        return sum(terms(term, condition), 0 * term(*stand_in))

    def count(condition=None):
        return len(terms(lambda *each: 1, condition))

    return {
        "sum": total,
        "count": count,
        "mean": lambda term, condition=None: total(term, condition) / max(count(condition), 1),
        "smallest": lambda term, condition=None: min(terms(term, condition), default=0),
        "largest": lambda term, condition=None: max(terms(term, condition), default=0),
    }


def run(code, agents, constants, matrix, neighbors_of):
    """Each agent's names after the code. `neighbors_of` gives pairs of a row and an offset."""
    program = compile(ast.unparse(ToPython().visit(ast.parse(code))), "code", "exec")
    results = []
    for row, agent in enumerate(agents):

        def pair(other, offset, agent=agent):
            entry = matrix[agent["species"]][other["species"]]
            return offset, length(offset), unit(offset), SimpleNamespace(**other), entry

        def steer(direction, speed, most, names):
            change = speed * unit(direction) - names["velocity"]
            return limit(change, most) if direction.any() else 0 * direction

        neighbors = [pair(agents[k], offset) for k, offset in neighbors_of(row)]
        zero = 0 * agent["position"]
        names = {**FUNCTIONS, **constants, **agent, "acceleration": zero}
        names |= reductions_over(neighbors, pair(agent, zero + 1))
        names["steer"] = lambda *arguments, names=names: steer(*arguments, names)
        exec(program, names)
        results.append(names)
    return results
