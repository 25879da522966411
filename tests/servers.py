"""Real Redis and MongoDB servers on loopback, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

INSTALLED = Path(__file__).parents[1] / ".servers" / "bin"


def find_program(name):
    return shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), str(INSTALLED)]))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60, what="the condition"):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.05)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    """Keeps its port and folder, so that it can be stopped and started again."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()

    def start(self):
        self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port), what=f"{type(self).__name__} to listen")
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class Redis(Server):
    program = "redis-server"

    def command(self):
        options = f"--bind 127.0.0.1 --port {self.port} --appendonly yes"
        return [find_program(self.program), *options.split(), "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class Mongo(Server):
    program = "mongod"

    def command(self):
        options = f"--bind_ip 127.0.0.1 --port {self.port} --dbpath . --nounixsocket --wiredTigerCacheSizeGB 1"
        return [find_program(self.program), *options.split(), "--setParameter", "enableTestCommands=1"]

    def uri(self, database="opinion"):
        return f"mongodb://127.0.0.1:{self.port}/{database}"
