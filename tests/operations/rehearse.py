"""The containers' commands, without an engine: `.ci/postgres python -m tests.operations.rehearse`.

It needs root on Linux, for mount namespaces, a Python in /usr/bin that can make a venv, and `docker-compose`.
It installs as the Dockerfile does, and starts the services as docker-compose.yml does, but on loopback.
"""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import sqlalchemy as sa

from tests.app.harness import ended, eventually, extract, intents_in, many_examples, start_job, upload
from tests.operations.dockerfile import ROOT, copies, instructions, variables
from tests.operations.postgres import free_port

PREFIX = Path("/opt/reibun")
DEMO = ROOT / "app/reibun_app/demo/en"
IMAGE_ENVIRONMENT = variables("ENV", variables("ARG", {"PATH": "/usr/bin:/bin:/usr/sbin:/sbin"}))


def build(folder):
    """Run the build stage, with `folder/opt` as /opt/reibun."""
    source = folder / "source"
    source.mkdir()
    (folder / "opt").mkdir()
    for name, target in copies():
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / target, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, source / target)
    for_pip = {name: value for name, value in os.environ.items() if name.startswith("PIP_")}
    command = f"mount --bind {folder}/opt {PREFIX} && {instructions('RUN')[0]}"
    environment = IMAGE_ENVIRONMENT | for_pip | {"HOME": str(Path.home())}
    subprocess.run(["unshare", "--mount", "sh", "-c", command], cwd=source, env=environment, check=True)
    shutil.rmtree(source)


def contained(folder, command):
    """A command as the image's user, with nothing that it can write to but an empty /tmp."""
    user, group = instructions("USER")[0].split(":")
    script = (
        f"mount --bind -o ro {folder}/opt {PREFIX} && mount -o remount,bind,ro / && "
        "mount -t tmpfs tmpfs /tmp && "
        f'exec setpriv --reuid {user} --regid {group} --clear-groups --no-new-privs --bounding-set -all "$@"'
    )
    return ["unshare", "--mount", "sh", "-c", script, "sh", *command]


class Container:
    def __init__(self, folder, service, overrides):
        self._folder = folder
        self._environment = IMAGE_ENVIRONMENT | service["environment"] | overrides
        image_check = json.loads(instructions("HEALTHCHECK")[0].partition("CMD")[2])
        self._check = service["healthcheck"]["test"][1:] if "healthcheck" in service else image_check
        self._command = [*json.loads(instructions("ENTRYPOINT")[0]), *service["command"]]

    def start(self):
        self.process = subprocess.Popen(
            contained(self._folder, self._command), cwd="/", env=self._environment
        )

    def is_healthy(self):
        command = contained(self._folder, self._check)
        return subprocess.run(command, cwd="/", env=self._environment, capture_output=True).returncode == 0

    def kernels(self):
        return {path.name for path in Path(f"/proc/{self.process.pid}/root/tmp/kernels").rglob("*.nbc")}

    def stop(self):
        self.process.terminate()
        self.process.wait(60)


def use(client):
    """Requests of every method, an edit in place, and a job of every kind."""
    for name in ("examples.jsonl", "entities.json", "thesaurus.json"):
        upload(client, (DEMO / name).read_bytes(), name=name).raise_for_status()
    texts = (DEMO / "corpus.txt").read_text(encoding="utf-8").splitlines()
    for method in ("fragment", "sentence", "continuous", "segmented"):
        extract(client, texts[0], method=method, explain=True)
    seeds = json.loads((DEMO / "seeds.json").read_bytes())
    jobs = [
        start_job(client, utterances=texts, seeds=seeds),
        start_job(client, utterances=texts, seeds=seeds, method="classic"),
        start_job(client, "evaluate", folds=2),
        start_job(client, "check"),
    ]
    assert [ended(client, job)["status"] for job in jobs] == ["done"] * len(jobs)
    upload(client, many_examples()).raise_for_status()
    client.post("/projects/default/examples", json={"text": "ahoy", "intents": ["hi"]}).raise_for_status()
    assert intents_in(extract(client, "fly to bergen")) == ["book_flight"]


def run(folder, postgres):
    key, port = secrets.token_hex(32), free_port()
    given = os.environ | {"POSTGRES_PASSWORD": postgres.password, "REIBUN_ADMIN_KEY": key}
    resolved = subprocess.check_output(["docker-compose", "config", "--format", "json"], cwd=ROOT, env=given)
    services = json.loads(resolved)["services"]
    db = sa.make_url(services["api"]["environment"]["REIBUN_DB"])
    db = db.set(host=postgres.host, port=postgres.port, database=postgres.database)
    overrides = {"REIBUN_DB": str(db), "REIBUN_HOST": "127.0.0.1", "REIBUN_PORT": str(port)}
    containers = {name: Container(folder, services[name], overrides) for name in ("api", "worker")}
    shipped = {path.name for path in (folder / "opt/kernels").rglob("*.nbc")}
    with ExitStack() as stack:
        for name, container in containers.items():
            assert not container.is_healthy(), f"{name} is healthy before it has started."
            container.start()
            stack.callback(container.stop)
        for each in containers.values():
            eventually(lambda each=each: each.process.poll() is not None or each.is_healthy())
            assert each.process.poll() is None
        client = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300))
        assert client.get("/projects").status_code == 401
        client.headers["Authorization"] = f"Bearer {key}"
        use(client)
        for name, container in containers.items():
            assert container.kernels() == shipped, f"{name} compiled {container.kernels() - shipped}."
    assert not any(container.is_healthy() for container in containers.values())
    print(f"Both services ran, and compiled nothing beyond the image's {len(shipped)} kernels.")


def main():
    postgres = sa.make_url(os.environ["REIBUN_TEST_POSTGRES"])
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        if not PREFIX.exists():
            # Only a place to mount on.
            PREFIX.mkdir()
            stack.callback(PREFIX.rmdir)
        build(Path(name))
        size = sum(path.lstat().st_size for path in Path(name).rglob("*"))
        print(f"{PREFIX} takes {size / 1e6:.0f} MB.", flush=True)
        run(Path(name), postgres)


if __name__ == "__main__":
    main()
