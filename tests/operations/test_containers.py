"""What can be checked without an engine, and quickly. `rehearse.py` runs the containers' commands."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import fields

import pytest
import yaml

from reibun_app.config import Config, variable
from tests.operations.dockerfile import ROOT, copies, instructions, variables

SECRETS = {"POSTGRES_PASSWORD": "p@ss/word#1", "REIBUN_ADMIN_KEY": "k" * 32}


def run(program, *arguments, **environment):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed.")
    inherited = {name: value for name, value in os.environ.items() if name not in SECRETS}
    return subprocess.run(
        [program, *arguments], cwd=ROOT, env=inherited | environment, capture_output=True, text=True
    )


def compose_config(**environment):
    return run("docker-compose", "--env-file", os.devnull, "config", "--format", "json", **environment)


def test_the_build_context_is_exactly_what_is_copied():
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    sources = {source for source, _ in copies()}
    assert "*" in rules
    assert {rule[1:] for rule in rules if rule.startswith("!")} == sources
    assert [source for source in sources if not (ROOT / source).exists()] == []


def test_the_scripts_that_containers_run_are_installed():
    named = (ROOT / "Dockerfile").read_text() + (ROOT / "docker-compose.yml").read_text()
    scripts = set(re.findall(r"/opt/reibun/(\w+\.\w+)", named))
    (copied,) = re.findall(r"^cp (.+) /opt/reibun/$", (ROOT / "docker/install.sh").read_text(), re.MULTILINE)
    assert {f"docker/{script}" for script in scripts} == set(copied.split())
    assert all((ROOT / path).is_file() for path in copied.split())


def test_the_image_does_not_run_as_root():
    assert int(instructions("USER")[-1].partition(":")[0]) > 0


def test_containers_set_only_settings_that_exist():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"].values()
    names = {name for service in services for name in service["environment"]}
    names |= variables("ENV", variables("ARG", {"PATH": ""})).keys()
    settings = {variable(setting.name) for setting in fields(Config)}
    assert {name for name in names if name.startswith("REIBUN_")} <= settings


def test_hadolint_finds_nothing():
    linted = run("hadolint", "Dockerfile")
    assert (linted.returncode, linted.stdout) == (0, "")


def test_compose_publishes_only_the_api_and_only_on_loopback():
    services = json.loads(compose_config(**SECRETS).stdout)["services"]
    ports = [(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", ())]
    assert ports == [("api", "127.0.0.1")]
    assert services["worker"]["environment"]["PGPASSWORD"] == SECRETS["POSTGRES_PASSWORD"]


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_secret(missing):
    refused = compose_config(**SECRETS | {missing: ""})
    assert refused.returncode != 0
    assert missing in refused.stderr
