"""usage: time_fuzzer.py TARGET YARDSTICK DICTIONARY SEEDS SECONDS

Fuzzes from the seeds for that much CPU time, with the options of `make fuzz`. As a timer (see timer.h), it
reports the seconds for one execution. Its output is the number of YARDSTICK's edges that the corpus reaches.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    target, yardstick, dictionary, seeds, seconds = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w+", errors="replace") as log:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        options = ["-seed=1", "-max_len=24000", "-entropic=0", "-print_funcs=0", "-print_final_stats=1"]
        command = [target, *options, f"-dict={dictionary}", f"-artifact_prefix={target}-", str(corpus), seeds]
        with subprocess.Popen(command, stderr=log) as fuzzer:
            spent = 0.0
            while spent < float(seconds):
                time.sleep(0.1)
                if fuzzer.poll() is not None:
                    sys.exit(f"the fuzzer ended early; its input is beside {target}")
                spent = cpu_seconds(fuzzer.pid)
            fuzzer.send_signal(signal.SIGINT)
        log.seek(0)
        executions = int(re.findall(r"number_of_executed_units: (\d+)", log.read())[-1])
        replay = [yardstick, "-runs=0", str(corpus), seeds]
        frugal = os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=1"}  # so that the peak is the fuzzer's
        report = subprocess.run(replay, cwd=folder, env=frugal, capture_output=True, errors="replace").stderr
    print(re.findall(r" cov: (\d+)", report)[-1])
    print(spent / executions, file=sys.stderr)


main()
