# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes system traces of made-up threads that share four CPUs. Seeds are fixed.

In a Perfetto trace, two threads in three write track events as Chrome does, with interned names, a clock of
steps and their CPU time; the others write atrace marks. The scheduler's events are compact.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

PID = 1000
N_THREADS = 12
N_CPUS = 4
MAX_DEPTH = 9
START_US = 100_000_000
EVENTS_PER_FLUSH = 1800
EVENTS_PER_CLEAR = 5000

NAMES = [f"{verb}{noun}" for verb in "open read scan fill draw send pack find sync copy trim drop".split()
         for noun in "Block Table Image Route Query Scene Glyph Entry Batch Layer".split()]
CALLEES = [random.Random(i).sample(range(len(NAMES)), 3) for i in range(len(NAMES) + 1)]

# Microseconds, the CPU, the thread on it, the kind and its number. Thread 0 is the idle task. The kinds are
# the letters of atrace, with a name or a value; and "wake", "sleep" and "preempt", with the other thread.
Event = tuple[int, int, int, str, int]


def act(stack: list[int], in_request: bool, chance: random.Random) -> tuple[str, int]:
    roll = chance.random()
    if roll < 0.02:
        return "I", 0
    if roll < 0.04:
        return "C", chance.randrange(500)
    if roll < 0.06:
        return "F" if in_request else "S", 0
    if stack and (len(stack) == MAX_DEPTH or roll < 0.46 + 0.025 * len(stack)):
        return "E", stack.pop()

    stack.append(chance.choice(CALLEES[stack[-1] if stack else -1]))
    return "B", stack[-1]


def simulate() -> Iterator[Event]:
    chance = random.Random(1)
    stacks: list[list[int]] = [[] for _ in range(N_THREADS + 1)]
    in_request = [False] * (N_THREADS + 1)
    running = [0] * N_CPUS
    ready = list(range(1, N_THREADS + 1))
    asleep: list[int] = []
    time_us = START_US

    while True:
        time_us += 1 + int(29 * chance.random())
        cpu = int(N_CPUS * chance.random())
        thread = running[cpu]
        roll = chance.random()

        if roll < 0.09 and asleep:
            ready.append(asleep.pop(chance.randrange(len(asleep))))
            yield time_us, cpu, thread, "wake", ready[-1]
        elif thread and roll >= 0.2:
            kind, number = act(stacks[thread], in_request[thread], chance)
            in_request[thread] ^= kind in "SF"
            yield time_us, cpu, thread, kind, number
        elif thread or ready:
            sleeps = thread != 0 and chance.random() < 0.75
            running[cpu] = ready.pop(0) if ready else 0
            if thread:
                (asleep if sleeps else ready).append(thread)
            yield time_us, cpu, thread, "sleep" if sleeps else "preempt", running[cpu]


def get_tid(thread: int) -> int:
    return PID - 1 + thread if thread else 0


def format_mark(thread: int, kind: str, number: int) -> str:
    if kind == "B":
        return f"B|{PID}|{NAMES[number]}"
    rest = {"E": "", "I": "|miss", "C": f"|Backlog|{number}"}.get(kind, f"|request|{thread}")
    return f"{kind}|{PID}{rest}"


def write_ftrace(path: Path, n_bytes: int, has_marks: bool = True) -> None:
    with path.open("w") as output:
        n_bytes -= output.write("# tracer: nop\n")
        for time_us, cpu, thread, kind, number in simulate():
            if kind == "wake":
                body = f"sched_waking: comm=worker-{number} pid={get_tid(number)} prio=120 target_cpu=000"
            elif kind in ("sleep", "preempt"):
                body = (f"sched_switch: prev_comm=worker-{thread} prev_pid={get_tid(thread)} prev_prio=120 "
                        f"prev_state={'S' if kind == 'sleep' else 'R'} ==> next_comm=worker-{number} "
                        f"next_pid={get_tid(number)} next_prio=120")
            elif has_marks:
                body = f"tracing_mark_write: {format_mark(thread, kind, number)}"
            else:
                continue

            task = f"{f'worker-{thread}':>16}-{get_tid(thread):<7} ({PID:7}) [{cpu:03}] d..2"
            n_bytes -= output.write(f"{task} {time_us // 10**6:5}.{time_us % 10**6:06}: {body}\n")
            if n_bytes <= 0:
                return


def write_scheduler(path: Path, n_bytes: int) -> None:
    write_ftrace(path, n_bytes, has_marks=False)


def write_chain(path: Path, n_threads: int) -> None:
    """As ftrace text. The first thread works while all others wait, each for the one before it."""
    def list_events() -> Iterator[tuple[int, str]]:
        for tid in range(2, n_threads + 1):
            yield tid, f"tracing_mark_write: B|1|{NAMES[tid % len(NAMES)]}"
            yield tid, format_switch(tid, 0)
        for name in NAMES:
            yield 1, f"tracing_mark_write: B|1|{name}"
            yield 1, "tracing_mark_write: E|1"
        for tid in range(2, n_threads + 1):
            yield tid - 1, f"sched_waking: comm=worker-{tid} pid={tid} prio=120 target_cpu=000"
            yield tid - 1, format_switch(tid - 1, tid)
            yield tid, "tracing_mark_write: E|1"

    def format_switch(tid: int, next_tid: int) -> str:
        return (f"sched_switch: prev_comm=worker-{tid} prev_pid={tid} prev_prio=120 prev_state=S "
                f"==> next_comm=worker-{next_tid} next_pid={next_tid} next_prio=120")

    with path.open("w") as output:
        output.write("# tracer: nop\n")
        for time_us, (tid, body) in enumerate(list_events(), START_US):
            output.write(f"worker-{tid}-{tid} (1) [000] d..2 {time_us / 10**6:.6f}: {body}\n")


def varint(value: int) -> bytes:
    encoded = bytearray()
    while value >= 0x80:
        encoded.append(value & 0x7f | 0x80)
        value >>= 7
    return bytes(encoded + bytes([value]))


small_varint = cache(varint)


@cache
def integer(number: int, value: int) -> bytes:
    return varint(number << 3) + varint(value)


def nested(number: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return small_varint(number << 3 | 2) + small_varint(len(body)) + body


def column(number: int, values: list[int]) -> bytes:
    return nested(number, *map(small_varint, values))


def time_column(number: int, events: list[Event]) -> bytes:
    times = [1000 * event[0] for event in events]
    return nested(number, *(varint(time - before) for before, time in zip([0, *times], times)))


def make_bundle(cpu: int, events: list[Event]) -> bytes:
    marks = [nested(2, b"\x08" + varint(1000 * time_us), integer(2, get_tid(thread)),
                    nested(3, nested(2, f"{format_mark(thread, kind, number)}\n".encode())))
             for time_us, _, thread, kind, number in events if len(kind) == 1]
    switches = [event for event in events if event[3] in ("sleep", "preempt")]
    wakings = [event for event in events if event[3] == "wake"]
    compact = nested(
        4, *(nested(5, f"worker-{thread}".encode()) for thread in range(N_THREADS + 1)),
        time_column(1, switches), column(2, [int(event[3] == "sleep") for event in switches]),
        column(3, [get_tid(event[4]) for event in switches]), column(4, [120] * len(switches)),
        column(6, [event[4] for event in switches]),
        time_column(7, wakings), column(8, [get_tid(event[4]) for event in wakings]),
        column(9, [cpu] * len(wakings)), column(10, [120] * len(wakings)),
        column(11, [event[4] for event in wakings]))
    return nested(1, nested(1, integer(1, cpu), *marks, compact), integer(10, 100))


@dataclass
class Sequence:
    """One thread's track events. Its tracks are itself, its CPU time, its requests and its counter."""

    thread: int
    packets: list[bytes] = field(default_factory=list)
    interned: set[int] = field(default_factory=set)
    n_events: int = 0
    last_us: int = 0

    def add_packet(self, *fields: bytes) -> None:
        self.packets.append(nested(1, *fields, integer(10, self.thread)))

    def clear(self, time_us: int) -> None:
        track = 4 * self.thread
        monotonic = nested(1, integer(1, 3), integer(2, 1000 * time_us))
        steps = nested(1, integer(1, 64), integer(2, time_us), integer(3, 1), integer(4, 1000))
        defaults = nested(59, integer(58, 64), nested(11, integer(11, track), integer(31, track + 1)))
        kinds = [nested(4, integer(1, PID), integer(2, get_tid(self.thread))),
                 integer(5, track) + nested(8, integer(1, 1), integer(4, 1000), integer(5, 1)),
                 integer(5, track) + nested(2, b"Requests"),
                 integer(5, track) + nested(2, b"Backlog") + nested(8)]

        self.interned.clear()
        self.last_us = time_us
        self.add_packet(nested(6, monotonic, steps), defaults, integer(13, 1))
        for i, kind in enumerate(kinds):
            self.add_packet(nested(60, integer(1, track + i), kind))

    def add_event(self, time_us: int, kind: str, number: int) -> None:
        if self.n_events % EVENTS_PER_CLEAR == 0:
            self.clear(time_us)
        step_us = time_us - self.last_us
        event = integer(9, {"B": 1, "S": 1, "E": 2, "F": 2, "I": 3, "C": 4}[kind])
        interned = b""

        if kind in "BSI":
            event += integer(10, number + 1)
            if number not in self.interned:
                self.interned.add(number)
                interned = nested(12, nested(2, integer(1, number + 1), nested(2, NAMES[number].encode())))
        if kind == "C":
            event += integer(11, 4 * self.thread + 3) + integer(30, number)
        else:
            event += integer(11, 4 * self.thread + 2) if kind in "SF" else integer(12, min(step_us, 100))

        self.add_packet(integer(8, step_us), nested(11, event), interned, integer(13, 2))
        self.n_events += 1
        self.last_us = time_us


def write_perfetto(path: Path, n_bytes: int) -> None:
    """Each CPU's and each thread's packets come in runs, so the file is not in time order."""
    sequences = {thread: Sequence(thread) for thread in range(1, N_THREADS + 1) if thread % 3 != 0}
    by_cpu: list[list[Event]] = [[] for _ in range(N_CPUS)]
    clocks = [nested(1, integer(1, clock), integer(2, 0)) for clock in (3, 6)]

    with path.open("wb") as output:
        output.write(nested(1, nested(6, *clocks), integer(10, 100)))
        for i, event in enumerate(simulate(), 1):
            time_us, cpu, thread, kind, number = event
            if len(kind) == 1 and thread in sequences:
                sequences[thread].add_event(time_us, kind, number)
            else:
                by_cpu[cpu].append(event)
            if i % EVENTS_PER_FLUSH != 0:
                continue

            for cpu, events in enumerate(by_cpu):
                output.write(make_bundle(cpu, events))
                events.clear()
            for sequence in sequences.values():
                output.writelines(sequence.packets)
                sequence.packets.clear()
            if output.tell() >= n_bytes:
                return
