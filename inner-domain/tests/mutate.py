# SPDX-License-Identifier: GPL-2.0-only
"""Disable each check, each limit on a short cut and each step of the stale rule. See a test fail.

Prints TAP, one line for each mutant. The Makefile's "mutation" target runs it.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORE = ROOT / "core"
FOLDERS = ("core", "crypto", "dma", "pager", "protect", "scc", "watch")
# Only the tests whose names start so can kill a mutant in these folders.
PREFIXES = {"dma": "dma_", "pager": "scc_", "protect": "protect_", "scc": "scc_"}

CHECKS = ("refuse_if", "violates")
# These wrap checks, so each use of one is a check too.
GUARDS = ("rule_hides", "refuse_hidden")
STEPS = (
    "role_unalias",
    "role_flush",
    "hw_flush_tlbs",
    "hw_flush_private_tlbs",
    "hw_flush_dcache",
    "hw_flush_icaches",
    "sync_text",
    "wipe",
    "wipe_and_reveal",
    "mark_alias",
    "restore_alias",
    "spans_unbar",
    "reader_put",
    "readers_add",
    "page_share",
    "page_split",
    "outer_put",
    "page_free",
    "scc_free",
    "dma_revoke",
    "dma_resume",
    "dma_lock_down",
    "smmu_forget",
    "smmu_forget_all",
    "give_back",
    "unpin_ordinary",
)
# A short cut refuses nothing, so its conditions are named here: (file, text, what replaces it).
SHORT_CUTS = (
    ("page.h", "kind, DESC_RES0", "0, DESC_RES0"),
    ("page.h", "DESC_RES0 | DESC_CONT", "DESC_CONT"),
    ("page.h", " | DESC_CONT", ""),
    ("page.h", "unlikely(index >= ram->size) ||", ""),
    ("page.h", "|| unlikely(index - ram->inner_first < ram->inner_size)", ""),
    ("page.h", "seen < SPAN_WRITERS &&", ""),
    ("page.h", "DESC_VALID, DESC_CONT) <", "DESC_VALID, 0) <"),
    ("page.h", "desc, DESC_VALID, DESC_CONT) <", "desc, 0, DESC_CONT) <"),
    ("page.h", "else if (desc & DESC_VALID)", "else"),
    ("list.c", "unlikely(old)", "false"),
    ("entry.h", "unlikely(index >= ram->size)", "false"),
    ("entry.h", "frame->refs < FRAME_MAX_REFS", "true"),
    ("entry.c", "index >= ram->size || ", ""),
    ("entry.c", " || pa % sizeof(*entry)", ""),
    ("entry.c", "role < HILPS_ROLE_USER_L0 ||", ""),
    ("entry.c", "role > HILPS_ROLE_USER_L2 ||", ""),
    ("entry.c", "!*old &&", ""),
    ("entry.c", "(DESC_TYPE | DESC_TABLE_RES0)", "DESC_TYPE"),
    ("entry.c", "(desc & (DESC_TYPE |", "((desc | DESC_TABLE) & (DESC_TYPE |"),
    ("entry.c", "*old, DESC_TABLE, 0)", "*old, 0, 0)"),
    ("entry.c", "child < ram->size", "(*old & DESC_TYPE) == DESC_TABLE"),
    ("entry.c", "index >= ram.size || ", ""),
    ("entry.c", "ram.size || pa % sizeof(desc)", "ram.size"),
    ("frame.h", "__ATOMIC_ACQUIRE) == role", "__ATOMIC_ACQUIRE) || true"),
    ("registers.c", "!root || asid > 0xffff ||", "!root ||"),
    ("registers.c", " || hw_is_inner_asid(asid)))", "))"),
)
# Nor do the counts of readers, and the way back from a hidden role.
HIDING = (
    ("frame.h", "likely(!readers_are_barred(seen))", "true"),
    ("frame.h", "\treader_put(span);\n", ""),
    ("frame.h", "HILPS_ROLE_USER_L0 && !role_is_hidden(role)", "HILPS_ROLE_USER_L0"),
    ("page.h", "reader_try_get(span)", "true"),
    ("page.h", "reader_put(span)", "(void)0"),
    ("page.h", "readers_add(span, 2 * SPAN_READER)", "readers_add(span, SPAN_READER)"),
    ("page.h", "readers_add(lone_span(ram, desc), SPAN_READER)", "(void)0"),
    ("page.h", "leaf_share(HILPS_ROLE_USER_L3, desc, SPAN_READER)", "(void)0"),
    ("page.h", "leaf_share(HILPS_ROLE_USER_L3, desc, 2 * SPAN_READER)", "(void)0"),
    ("leaf.c", "readers_are_barred(READ_ONCE(*span_readers(span)))", "false"),
    ("role.c", " || role_is_hidden(role)", ""),
    ("hide.c", "!readers_are_barred(seen) && ", ""),
    ("hide.c", "size == SPAN_4K && ", ""),
    ("hide.c", "alias && !change.alias", "alias"),
    ("hide.c", " || frame->refs", ""),
    ("hide.c", "!checking() || ", ""),
    ("hide.c", "(HILPS_ALIAS_HIDDEN | DESC_VALID)", "HILPS_ALIAS_HIDDEN"),
    ("hide.c", "| DESC_VALID)) == HILPS_ALIAS_HIDDEN", "& 0 | DESC_VALID)) == 0"),
    ("hide.c", "DESC_ADDRESS | DESC_RES0", "DESC_RES0"),
    ("hide.c", "DESC_RES0 | DESC_CONT", "DESC_CONT"),
    ("hide.c", "| DESC_CONT ", ""),
    ("hide.c", " | DESC_PXN", ""),
    ("hide.c", "desc_is_writable(desc)", "true"),
    ("hide.c", "bank_frame(bank, pa)->refs = 0", ""),
)
# Nor does a service, which gives verdicts and answers.
SERVICES = (
    ("crypto/keys.c", "boot.mode != HILPS_MODE_ENFORCE", "false"),
    ("crypto/keys.c", "handover->file.version != HILPS_KEY_VERSION", "false"),
    ("crypto/keys.c", "state == HILPS_KEY_TOO_NEW ? PAGE_SIZE : sizeof(*handover)", "0"),
    ("watch/acts.c", "!denied || !enforced", "true"),
    ("watch/acts.c", "act->number < HILPS_NR_SYSCALLS", "true"),
    ("watch/acts.c", "phase == PHASE_BOOT", "true"),
    ("watch/apps/guard.c", " && new >= old", ""),
    ("watch/apps/guard.c", "guard->type != HILPS_GUARD_FIXED", "true"),
    ("watch/apps/guard.c", "used != guard->size || ", ""),
    ("watch/apps/guard.c", "message->data[used - 1]", "false"),
    ("watch/apps/guard.c", "guard->size - used", "0"),
    ("watch/apps/monitor.c", "draft, locked", "draft, false"),
    ("watch/apps/monitor.c", " || !is_valid(&rule)", ""),
    ("watch/apps/monitor.c", "draft->count == HILPS_MAX_RULES", "false"),
    ("watch/apps/monitor.c", "act->way == HILPS_WAY_URING", "false"),
    ("watch/apps/monitor.c", "unspecified ? NULL : ", ""),
    ("watch/log.c", "pass_challenge = challenge", "pass_challenge = 0"),
    ("watch/memory.c", " && !range_holds(&boot.inner, pa, 1)", ""),
    ("watch/memory.c", "if (!is_outer_ram(pa))", "if (!frame_find(pa & PAGE_MASK))"),
    ("watch/memory.c", "(desc & DESC_VALID) && ", ""),
    ("watch/memory.c", "is_plain(pa) && is_plain(pa + size - 1)", "true"),
    ("watch/memory.c", "if (HILPS_HIDING)\n\t\tlock(&kernel_lock);", ""),
    ("watch/ring.c", "alerts->head - alerts->tail < alerts->mask", "true"),
)
# Nor does what bounds a grant, a signal frame or the need for a page.
BOUNDS = (
    ("protect/copy.c", "access->prot & ~grant->prot", "false"),
    ("protect/copy.c", "access->size = size - offset", ""),
    ("protect/copy.c", "access->size = length + 1", ""),
    ("protect/copy.c", "string && offset == grant->size", "offset == grant->size"),
    ("protect/copy.c", "*access->spent = 0", ""),
    ("protect/copy.c", "access->prot != PROT_WRITE && ", ""),
    ("protect/copy.c", "thread->state == THREAD_RUNNING || ", ""),
    ("protect/copy.c", "thread->space->owner == thread ||", ""),
    ("protect/copy.c", "thread->state = THREAD_ENDED", ""),
    ("protect/copy.c", "thread->clear_tid = 0", ""),
    ("protect/copy.c", "thread->robust.head = 0", ""),
    ("protect/copy.c", "word < grant->size ? word : grant->size", "word"),
    ("protect/copy.c", "grant->prot = 0", ""),
    ("protect/copy.c", "grant->size && in_futex", "in_futex"),
    ("protect/mappings.c", "(flags & (MAP_DENYWRITE | MAP_ANONYMOUS)) == MAP_DENYWRITE", "false"),
    ("protect/private.h", "this_cpu()->last_space != serial", "false"),
    ("protect/run.c", " || thread->unnamed", ""),
    ("protect/syscall.c", " && thread->call->may_decline", ""),
    ("protect/syscall.c", "|| first->size", "|| true"),
    ("protect/thread.c", " || owes_id(thread)", ""),
    ("protect/mappings.c", "if (size < old)", "if (size < old && !is_error(to))"),
    ("protect/pages.c", "? !(*entry & DESC_RDONLY)", "? false"),
    ("protect/pages.c", ": need & HILPS_COPY_PAGE", ": false"),
    ("protect/pages.c", "(outcome ^ need) & HILPS_SHARED_PAGE", "false"),
    ("protect/signals.c", "*va > thread->altstack.start", "true"),
    ("protect/syscall.c", "i < call->nr_args", "true"),
    ("protect/syscall.c", "thread->string.start = 0", ""),
    ("protect/thread.c", "child->state = THREAD_ENDED", ""),
    ("protect/thread.c", "child->clear_tid = 0", ""),
    ("protect/thread.c", "child->robust.head = 0", ""),
)
# Nor does what bounds a sealed module, or keeps it from a stale page.
MODULES = (
    ("pager/evict.c", "scc->serial = new_serial()", ""),
    ("pager/evict.c", "scc->last_nonce += 2", "scc->last_nonce = 2"),
    ("pager/evict.c", "scc_rights(scc, va)", "true"),
    ("pager/evict.c", "desc_is_writable(*entry)", "true"),
    ("scc/life.c", "pages <= (HILPS_SCC_COPY(0) - HILPS_SCC_IMAGE) / PAGE_SIZE", "true"),
    ("scc/life.c", "manifest->data_page <= header->container.pages", "true"),
    ("scc/life.c", "manifest->stack_pages <= HILPS_SCC_MAX_SIZE / PAGE_SIZE", "true"),
    ("scc/life.c", "manifest->nr_entries <= HILPS_SCC_MAX_ENTRIES", "true"),
    ("scc/life.c", "!data_is_tagged", "0 && !data_is_tagged"),
    ("scc/life.c", "random_bytes(&scc->swap_key, sizeof(scc->swap_key))", ""),
    ("scc/life.c", "scc->state = SCC_STOPPED", ""),
    ("scc/memory.c", "scc->serial = new_serial()", ""),
    ("scc/memory.c", "prot & ~PROT_WRITE", "prot"),
    ("scc/run.c", " && entry->ways[i]", ""),
    ("scc/run.c", "scc->state == SCC_CALLING", "true"),
    ("scc/run.c", "scc->state = SCC_STOPPED", ""),
    ("scc/run.c", "prot == PROT_WRITE", "true"),
)
# Nor does a checker, which gives a verdict.
DEVICES = (
    ("core/role.c", "dma_can_revoke(pa)", "true"),
    ("dma/chain.c", "readers_too || ", ""),
    ("dma/domain.c", " || role == HILPS_ROLE_CHANGING", ""),
    ("dma/fw_cfg.c", "(control & WRITE) || ", ""),
    ("dma/fw_cfg.c", "length > MAX_LENGTH || ", ""),
    ("dma/gicr.c", " && ids <= BIT(MAX_ID_BITS)", ""),
    ("dma/gicr.c", "size == sizeof(u64) &&", ""),
    ("dma/gicr.c", "value &= ~VIRTUAL_VALID", ""),
    ("dma/gicr.c", "pin_properties(value)", "true"),
    ("dma/gicr.c", "(CTLR_ENABLE_LPIS | CTLR_RWP)", "0"),
    ("dma/its.c", " && is_off(guard)", ""),
    ("dma/its.c", "value != state_of(guard)->tables[table]", "false"),
    ("dma/its.c", " && queue == own_queue(guard, queue)", ""),
    ("dma/its.c", "value &= ~BASE_INDIRECT", ""),
    ("dma/its.c", "itt_size(guard, command) <= HILPS_MAX_ITT", "true"),
    ("dma/its.c", "<= HILPS_ITT_ARENA", ""),
    ("dma/its.c", "!(read64(its, TYPER) & TYPER_PTA)", "true"),
    ("dma/smmu.c", "queue(smmu, CFGI_STE | number << 32, 0)", ""),
)

# Mutants that no test can tell from the original, by name, and why.
EQUIVALENT: dict[str, str] = {}

# Enough random calls to meet the coverage that the tester demands.
TEST_SETTINGS = {"BAIL": "1", "CALLS": "100000", "SEED": "1", "TSAN_TESTS": ""}


@dataclass(frozen=True)
class Mutant:
    """A source file with one change."""

    path: Path
    line: int
    name: str
    source: str


def blank_comments(source: str) -> str:
    """Return the source with spaces for its comments, so that offsets still hold."""
    return re.sub(r"/\*.*?\*/|//[^\n]*", lambda m: re.sub(r".", " ", m[0]), source, flags=re.S)


def closing_bracket(code: str, start: int) -> int:
    """Return the offset just past the bracket that closes the one at start."""
    depth = 0
    for offset in range(start, len(code)):
        depth += {"(": 1, ")": -1}.get(code[offset], 0)
        if depth == 0:
            return offset + 1
    raise ValueError("unbalanced brackets")


def disabled(callee: str, call: str) -> str:
    """Return what stands in for a call. A condition keeps its side effects."""
    if callee in CHECKS:
        head, condition = call[:-1].split(",", 1)
        return f"{head}, ((void)({condition}), false))"
    return f"(0 && {call})" if callee in GUARDS else f"(0 ? {call} : (void)0)"


def find_mutants(path: Path) -> Iterator[Mutant]:
    """Yield a mutant for each call to a check, a guard or a step."""
    source = path.read_text()
    code = blank_comments(source)
    file = path.relative_to(ROOT) if path.parent.name in PREFIXES else path.name
    for match in re.finditer(rf"\b({'|'.join(CHECKS + GUARDS + STEPS)})\(", code):
        start, end = match.start(), closing_bracket(code, match.end() - 1)
        if not source[source.rfind("\n", 0, start) + 1].isspace():
            continue  # its definition
        call = source[start:end]
        if "LEVEL_ROOT_ENTRIES" in call:
            continue  # Linux's level reserves nothing; test_levels_gate.py has this check
        function = re.findall(r"^\w[^\n(]*?(\w+)\(", source[:start], flags=re.M)[-1]
        yield Mutant(
            path,
            source.count("\n", 0, start) + 1,
            f"{file} {function}: {' '.join(call.split())}",
            source[:start] + disabled(match[1], call) + source[end:],
        )


def listed_mutant(folder: Path, name: str, text: str, replacement: str) -> Mutant:
    """Return the mutant for a row of SHORT_CUTS, HIDING, or a service's list."""
    source = (folder / name).read_text()
    if source.count(text) != 1:
        sys.exit(f"Bail out! {name} must have {text!r} just once")
    line = source.count("\n", 0, source.index(text)) + 1
    title = f"{name} condition: {' '.join(text.split()).strip(' |&')}"
    return Mutant(folder / name, line, title, source.replace(text, replacement))


@dataclass(frozen=True)
class Builder:
    """Links the tests with one file replaced."""

    compiler: list[str]
    objects: list[Path]
    work: Path

    def build(self, path: Path, source: str) -> Path:
        """Return the program, or raise CalledProcessError."""
        program = self.work / "host-tests"
        for folder in FOLDERS:
            shutil.copytree(ROOT / folder, self.work / folder, dirs_exist_ok=True)
        (self.work / path.relative_to(ROOT)).write_text(source)
        files = path.parent.glob("*.c") if path.suffix == ".h" else [path]
        stale = [file.relative_to(ROOT) for file in files]
        endings = tuple(f"/{name.with_suffix('.o')}" for name in stale)
        others = [o for o in self.objects if not str(o).endswith(endings)]
        sources = [self.work / name for name in stale]
        command = [*self.compiler, "-g0", *sources, *others, "-o", program]
        subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True)
        return program


def prefix_for(mutants: list[Mutant]) -> str:
    """Return how the names start of the tests that could kill any of these."""
    prefixes = {PREFIXES.get(mutant.path.parent.name, "") for mutant in mutants}
    return prefixes.pop() if len(prefixes) == 1 else ""


def first_failure(program: Path, prefix: str) -> str | None:
    """Return the name of the first test that fails, if one does."""
    env = os.environ | TEST_SETTINGS
    result = subprocess.run([program, prefix], env=env, capture_output=True, text=True, check=False)
    failure = re.search(r"^not ok \d+ - (.*)", result.stdout, flags=re.M)
    if result.returncode and not failure:
        raise RuntimeError(f"the test runner itself failed:\n{result.stdout}{result.stderr}")
    return failure[1] if failure else None


def judge(builder: Builder, mutant: Mutant) -> tuple[bool, str]:
    """Return whether the mutant met the right fate, and what that was."""
    try:
        killer = first_failure(builder.build(mutant.path, mutant.source), prefix_for([mutant]))
    except subprocess.CalledProcessError as error:
        print(error.stderr, file=sys.stderr)
        return False, "does not compile"
    reason = EQUIVALENT.get(mutant.name)
    if killer and reason:
        return False, f"listed as equivalent, but killed by {killer}"
    if killer:
        return True, f"killed by {killer}"
    return (True, f"equivalent, since {reason}") if reason else (False, "survived")


def objection(builder: Builder, mutants: list[Mutant], chosen: list[Mutant]) -> str | None:
    """Return why a run would prove nothing, if it would."""
    if not mutants:
        return f"found no checks in {CORE}"
    if gone := EQUIVALENT.keys() - {mutant.name for mutant in mutants}:
        return f"no such mutants any more: {sorted(gone)}"
    if not chosen:
        return "no mutant's name matches"
    path = chosen[0].path
    if failure := first_failure(builder.build(path, path.read_text()), prefix_for(chosen)):
        return f"{failure} fails without any mutation"
    return None


def main() -> int:
    """Run every mutant, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compile", required=True, help="the compiler and its flags")
    parser.add_argument("--work", required=True, type=Path, help="where to build mutants")
    parser.add_argument("--only", default="", help="a regular expression for the mutants to run")
    parser.add_argument("objects", nargs="+", type=Path, help="of the unchanged tests")
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    builder = Builder(shlex.split(args.compile), args.objects, args.work)
    checked = [path for folder in ("core", *PREFIXES) for path in (ROOT / folder).glob("*.c")]
    checked += [ROOT / "watch/acts.c", ROOT / "watch/log.c"]
    mutants = [mutant for path in sorted(checked) for mutant in find_mutants(path)]
    print("TAP version 13")
    mutants += [listed_mutant(CORE, *row) for row in SHORT_CUTS + HIDING]
    mutants += [listed_mutant(ROOT, *row) for row in SERVICES + BOUNDS + MODULES + DEVICES]
    chosen = [mutant for mutant in mutants if re.search(args.only, mutant.name)]
    if problem := objection(builder, mutants, chosen):
        print(f"Bail out! {problem}")
        return 1

    print(f"1..{len(chosen)}")
    failures = 0
    for number, mutant in enumerate(chosen, 1):
        ok, fate = judge(builder, mutant)
        failures += not ok
        verdict = "ok" if ok else "not ok"
        print(f"{verdict} {number} - {mutant.name}, line {mutant.line}: {fate}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
