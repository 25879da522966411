"""Install the project into a clean environment outside the checkout, and run the demo and a crawl there.

python -m tests.check_install [--python PATH] [--git]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from tests.crawl.web import NOW, PROJECT, Web

UV = (sys.executable, "-m", "uv")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout + done.stderr


def build_wheel(folder):
    """From a copy, so that no stale build folder adds files to it."""
    source = folder / "source"
    for name in ("opinion", "ontologies"):
        shutil.copytree(PROJECT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    files = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(PROJECT / name, source)
    call(*UV, "build", "--wheel", "--out-dir", folder, source)
    wheel = next(folder.glob("*.whl"))
    with ZipFile(wheel) as archive:
        packed = {name.replace("opinion/ontologies/", "ontologies/") for name in archive.namelist()}
    if missing := files - packed:
        sys.exit(f"The wheel lacks {', '.join(sorted(missing))}. Add them under tool.setuptools in pyproject.toml.")
    return wheel


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--git", action="store_true", help="install the last commit by its git+file URL, not a wheel")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="安装 ") as name:
        folder = Path(name)
        (pins := folder / "pins.txt").write_text((PROJECT / "requirements.txt").read_text().replace("-e .", ""))
        package = f"git+{PROJECT.as_uri()}" if options.git else build_wheel(folder)
        call(*UV, "venv", "--python", options.python, folder / "venv")
        call(*UV, "pip", "install", "--python", "venv/bin/python", "--constraint", pins.name, package, cwd=folder)

        own = ("REDIS_URL", "MONGO_URI", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
        environment = {name: value for name, value in os.environ.items() if name not in own}
        how = {"cwd": folder, "env": environment | {"OPINION_HOME": str(folder / "home"), "no_proxy": "127.0.0.1"}}
        assert "synthetic" in call(folder / "venv/bin/opinion", "demo", "--no-serve", **how)
        web = Web(folder)
        web.add_site(web.address, range(3))
        (folder / "seeds.txt").write_text(f"{web.address}/")
        settings = ["-a", "seeds=seeds.txt", "-s", "DOWNLOAD_DELAY=0", "-s", f"OPINION_NOW={NOW}"]
        assert "3 stored" in call(folder / "venv/bin/opinion", "crawl", "food_safety", *settings, **how)
        web.close()
    print(f"{'A git URL' if options.git else 'The wheel'} installs, and the demo and a crawl run.")


if __name__ == "__main__":
    main()
