"""Usage: check.py LANGUAGE COMMAND...

Runs a caller, compares its transcript with the plan, and prints the counts. The caller
can read the calls from its input, one a line. It prints an empty line after each.
"""

import os
import subprocess
import sys
from collections import defaultdict

import overloads
import plan
from spec import APIS, OPS
from values import encode, spell

MOST_SHOWN = 20

# By the first word that a call puts in the transcript.
ENDS = {
    "kernel": "to kernels",
    "fallback": "to fallbacks",
    "no": "refused on a device that is None",
    "type": "refused for an arg's type",
}


def request(call):
    keywords = [[name, value] for name, value in call.keywords.items()]
    return f"{call.interface} {call.name} {call.device} {call.default_device} {encode(call.args)} {encode(keywords)}\n"


def describe(call):
    given = spell([*call.args, *call.keywords.items(), *call.init.items()], call.device)
    return f"{call.interface} {call.name}{given} with the default device {call.default_device}"


def mismatches(calls, command):
    output = subprocess.run(
        command,
        input="".join(map(request, calls)),
        stdout=subprocess.PIPE,
        env=os.environ | {"CORPUS_RECORD": "1"},
        text=True,
        check=True,
    ).stdout
    for call, lines in zip(calls, output.removesuffix("\n\n").split("\n\n"), strict=True):
        if lines.splitlines() != call.expected:
            yield f"{describe(call)}\n--- got\n{lines}\n--- want\n" + "\n".join(call.expected)


def count_interfaces(language, calls):
    """Prints a line for each interface, and returns the subjects that reached a kernel or a fallback there."""
    outcomes, reached = defaultdict(list), defaultdict(set)
    for call in calls:
        outcomes[call.interface].append(outcome := call.expected[0].split()[0])
        if outcome in ("kernel", "fallback"):
            reached[call.interface].add(call.subject)
    for interface, ends in outcomes.items():
        noun = "ops" if isinstance(next(iter(reached[interface])), str) else "overloads"
        parts = ", ".join(f"{ends.count(end)} {meaning}" for end, meaning in ENDS.items() if end in ends)
        print(f"{language} {interface}: {len(reached[interface])} {noun}, {len(ends)} calls: {parts}")
    return reached


def unreached_ops(language, reached):
    names = {op.name for op in OPS}
    everywhere = ["call_op_by_name"] if language == "python" else ["function", "by_name", "primitive"]
    missed = {name for interface in everywhere for name in names - reached[interface]}
    print(f"{language}: {len(names - missed)} of {len(names)} ops")
    return [f"no call reached the op {name}" for name in sorted(missed)]


def unreached_overloads(language, reached):
    """An overload is excused only if earlier ones take every call that it does."""
    faults, total, shadowed = [], 0, 0
    for interface, api, offered in plan.offers(language):
        total += len(offered)
        for place, form in offered.items():
            if (api, place) in reached[interface]:
                continue
            winners = {overloads.resolve(offered, *call)[0] for call in overloads.all_calls(form)}
            if winners and max(winners) < place:
                shadowed += 1
                takers = " and ".join(offered[winner].op.name for winner in sorted(winners))
                print(f"{language} {interface} {api}: {form.op.name} can never win, its calls go to {takers}")
            else:
                faults.append(f"no call reached {form.op.name} as an overload of {interface} {api}")
    print(
        f"{language}: {len(APIS)} APIs, {sum(map(len, APIS.values()))} overloads, {total} as functions or methods: "
        f"{total - shadowed - len(faults)} reached, {shadowed} can never win"
    )
    return faults


def main(language, *command):
    calls = plan.calls(language)
    faults = list(mismatches(calls, command))
    reached = count_interfaces(language, calls)
    faults += unreached_ops(language, reached)
    if language != "cpp":
        faults += unreached_overloads(language, reached)
    if faults:
        sys.exit("\n\n".join([*faults[:MOST_SHOWN], f"{len(faults)} faults in {len(calls)} calls"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
