"""Ways to make a running export go wrong."""
import resource
import time

import pytest


@pytest.fixture
def disk_of():
    """A preexec_fn under which no file can grow past a size, as if the disk were full."""
    return lambda size: lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def stop(fatou):
    """Starts a command, signals it once a file matches `pattern`, and returns its status."""
    def run(args, pattern, signal, **options):
        with fatou.start(*args, **options) as process:
            try:
                deadline = time.monotonic() + 120
                while not any(fatou.folder.glob(pattern)):
                    assert process.poll() is None, process.stderr.read()
                    assert time.monotonic() < deadline
                    time.sleep(0.002)
                process.send_signal(signal)
                return process.wait(timeout=120)
            finally:
                process.kill()
    return run
