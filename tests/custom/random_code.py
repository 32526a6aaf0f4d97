"""Random programs that use every construct and every function with no randomness."""

# N, V and C stand for a number, a vector and a condition. The forms keep values finite and small.
NUMBERS = (
    *("(N + N)", "(N - N)", "(N * N)", "(N * N + N)", "(N - N * N)", "(N / (1 + abs(N)))", "(-N)"),
    *("(N % 1.3)", "(N % -0.7)", "(N // 0.9)", "tanh(N)**2", "tanh(N)**3", "(1 + abs(N))**-2"),
    *(
        "(0.5 + abs(N))**tanh(N)",
        "abs(N)",
        "sign(N)",
        "floor(N + 0.013)",
        "min(N, N)",
        "max(N, N, N)",
    ),
    *("clamp(N, -0.5, 1)", "mix(N, N, N)", "sqrt(0.1 + abs(N))", "exp(-abs(N))", "sin(N)"),
    *("cos(N)", "log(0.5 + abs(N))", "atan2(N, 0.1 + abs(N))", "atan2(1 + abs(N), N)"),
    *("length(V)", "dot(V, V)", "(V).x", "(V).y", "(N if C else N)", "(1 - abs(N * 2 - 1) / 3)"),
)
VECTORS = (
    *("(V + V)", "(V - V)", "(N * V)", "(V * N)", "(V / (1 + abs(N)))", "(-V)", "(V if C else V)"),
    *("unit(V + wind)", "limit(V, abs(N))", "mix(V, V, N)", "steer(V + wind, N, abs(N))"),
    "turn(V + wind, V + targets.lure, 0.4)",
)
CONDITIONS = (
    *("(N < N + 0.013)", "(N >= N - 0.017)", "(-0.511 < N <= 0.623)", "(not C)"),
    *("(C and C)", "(C or C)"),
)
BY_DIMENSIONS = {
    2: {"N": ("cross(V, V)",), "V": ("[N, N]", "rotate(V, N)"), "C": ()},
    3: {"N": ("(V).z",), "V": ("[N, N, N]", "cross(V, V)"), "C": ()},
}
REDUCTIONS = {
    "N": ("sum(N)", "sum(N, C)", "mean(N, C)", "smallest(N)", "largest(N, C)", "count(C)"),
    "V": ("sum(V)", "sum(V, C)", "mean(V)", "mean(V, C)"),
    "C": ("(count() > 2)",),
}
OF_AGENT = {
    "N": ("speed", "mass", "body_radius", "u", "w", "k", "size", "dt", "0.7", "2", "(id / 41)"),
    "V": ("position", "velocity", "heading", "wind", "targets.lure"),
    "C": ("(species == cod)", "(id % 3 == 1)", "(u > 0.1)"),
}
OF_PAIR = {
    "N": (
        "distance",
        "distance**2",
        "(0.1 / distance)",
        "other.u",
        "other.speed",
        "M",
        "other.size",
    ),
    "V": ("offset", "direction", "other.velocity", "other.heading", "other.position"),
    "C": ("(other.species != eel)", "(distance < 0.8)", "(other.id > id)"),
}


class RandomCode:
    def __init__(self, random, dimensions):
        self.random = random
        general = {"N": NUMBERS, "V": VECTORS, "C": CONDITIONS}
        self.forms = {kind: general[kind] + BY_DIMENSIONS[dimensions][kind] for kind in "NVC"}
        self.names = {kind: list(OF_AGENT[kind]) for kind in "NVC"}

    def filled(self, form, depth, in_reduction):
        return "".join(
            self.expression(letter, depth - 1, in_reduction) if letter in "NVC" else letter
            for letter in form
        )

    def expression(self, kind, depth=3, in_reduction=False):
        draw = self.random.random()
        if depth <= 0 or draw < 0.15:
            of_pair = in_reduction and self.random.random() < 0.7
            return self.random.choice(OF_PAIR[kind] if of_pair else self.names[kind])
        if draw < 0.35 and not in_reduction:
            return self.filled(self.random.choice(REDUCTIONS[kind]), 3, True)
        return self.filled(self.random.choice(self.forms[kind]), depth, in_reduction)

    def assignment(self):
        name, kind = self.random.choice(
            [
                ("u", "N"),
                ("w", "N"),
                ("a", "N"),
                ("b", "V"),
                ("acceleration", "V"),
                ("velocity", "V"),
            ]
        )
        return f"{name} {self.random.choice(['=', '+=', '-='])} {self.expression(kind)}"

    def program(self):
        lines = [f"a = {self.expression('N')}", f"b = {self.expression('V')}"]
        self.names["N"].append("a")
        self.names["V"].append("b")
        lines.append(self.assignment())
        for keyword in ("if", "elif")[: self.random.randint(1, 2)]:
            lines += [f"{keyword} {self.expression('C', 2)}:", "    " + self.assignment()]
        if self.random.random() < 0.5:
            lines += ["else:", "    " + self.assignment()]
        return "\n".join([*lines, "w += a", "acceleration += b"])
