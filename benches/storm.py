#!/usr/bin/env python3
"""Times `agent-tutor solve --json` against the model checker Storm, and checks that their exact values agree.

    pip install 'stormpy>=2' && python3 benches/storm.py

The tutor is timed as a whole process. Storm is timed on its two queries alone, in exact mode.
"""
import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import stormpy
from stormpy import Rational, datastructures, models

ROOT = Path(__file__).resolve().parent.parent
ACTIONS, OUTCOMES = 3, 3
# States and steps. Storm sits out the last, which only shows how the tutor grows.
SIZES = [(1_000, 50, True), (5_000, 100, True), (50_000, 100, False)]


def draw(states, dice):
    """For each state and action its outcomes in tenths; a score for each state; and the goal states."""

    def outcomes():
        cuts = [0, *sorted(dice.sample(range(1, 10), OUTCOMES - 1)), 10]
        return sorted(zip(dice.sample(range(states), OUTCOMES), (high - low for low, high in zip(cuts, cuts[1:]))))

    moves = [[outcomes() for _ in range(ACTIONS)] for _ in range(states)]
    return moves, [dice.randint(0, 9) for _ in range(states)], dice.sample(range(1, states), states // 200)


def as_toml(moves, scores, goals, steps):
    names = json.dumps([f"e{state}" for state in range(len(moves))])
    lines = [f'states = {names}\nstart = "e0"\nhorizon = {steps}\nscoring = "sum"\n[transitions]']
    for state, actions in enumerate(moves):
        for action, outcomes in enumerate(actions):
            spread = ", ".join(f"e{to} = 0.{tenths}" for to, tenths in outcomes)
            lines.append(f'"e{state} a{action}" = {{ {spread} }}')
    lines += ["[utility]", *(f"e{state} = {score}" for state, score in enumerate(scores))]
    return "\n".join([*lines, "[task]", "reach = " + json.dumps([f"e{goal}" for goal in goals]), ""])


def storm(moves, scores, goals, steps):
    """Its time and its two values. `C<=h` adds up h steps, so a score goes on the actions that lead to its state."""
    tenth = lambda tenths: Rational(f"{tenths}/10")
    builder = datastructures.SparseMatrixBuilder[Rational](force_dimensions=False, has_custom_row_grouping=True)
    rewards = []
    for actions in moves:
        builder.new_row_group(len(rewards))
        for outcomes in actions:
            for to, tenths in outcomes:
                builder.add_next_value(len(rewards), to, tenth(tenths))
            rewards.append(tenth(sum(tenths * scores[to] for to, tenths in outcomes)))
    labels = models.StateLabeling(len(moves))
    for label, states in [("init", [0]), ("goal", goals)]:
        labels.add_label(label)
        labels.set_states(label, datastructures.BitVector(len(moves), states))
    reward = {"score": models.SparseRewardModel[Rational](optional_state_action_reward_vector=rewards)}
    matrix = builder.build(overridden_column_count=len(moves))
    model = models.SparseMdp[Rational](models.SparseModelComponents[Rational](matrix, labels, reward))
    queries = stormpy.parse_properties(f'Rmax=? [C<={steps}]; Pmax=? [F<={steps} "goal"]')
    began = time.perf_counter()
    results = [stormpy.model_checking(model, query, only_initial_states=True) for query in queries]
    took = time.perf_counter() - began
    utility, chance = (Fraction(str(result.get_value(0))) for result in results)
    return took, (utility + scores[0], chance)


def tutor(program, path):
    """Its time and its two values."""
    began = time.perf_counter()
    child = subprocess.Popen([program, "solve", "--json", path], stdout=subprocess.PIPE)
    printed = child.stdout.read()
    took = time.perf_counter() - began
    best = json.loads(printed)["optimal"]
    child.wait()
    return took, (Fraction(best["expected_utility"]), Fraction(best["success_probability"]))


def peak_mib(program, path):
    """GNU time is asked, since a child of this process would be charged for this process's own memory."""
    if not os.path.exists("/usr/bin/time"):
        return "?"
    ran = subprocess.run(["/usr/bin/time", "-f%M", program, "solve", "--json", path], capture_output=True, text=True)
    return round(int(ran.stderr.splitlines()[-1]) / 1024) if ran.returncode == 0 else "?"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="each time is the median of this many")
    args = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    program = ROOT / "target/release/agent-tutor"
    for states, steps, compared in SIZES:
        world = draw(states, random.Random(args.seed))
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory) / "world.toml"
            path.write_text(as_toml(*world, steps))
            times, values = zip(*(tutor(program, path) for _ in range(args.runs)))
            ours = statistics.median(times)
            line = f"{states} states, {steps} steps: agent-tutor {ours:.3f} s, {peak_mib(program, path)} MiB"
        if compared:
            times, theirs = zip(*(storm(*world, steps) for _ in range(args.runs)))
            assert values[0] == theirs[0], "the values differ"
            line += f"; Storm {statistics.median(times):.3f} s, {statistics.median(times) / ours:.1f} times as long"
        print(line, flush=True)


if __name__ == "__main__":
    main()
