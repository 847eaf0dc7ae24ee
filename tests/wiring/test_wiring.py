import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import platformdirs
import pytest

from jevwatch import home
from jevwatch.assist import server, wiring
from jevwatch.assist.wiring import launchers
from jevwatch.capture.upkeep import Upkeep
from tests.support import Project, running_daemon

CLAUDE, CLAUDE_MCP, CODEX, CODEX_MCP = (
    ".claude/settings.local.json",
    ".mcp.json",
    ".codex/hooks.json",
    ".codex/config.toml",
)
THEIR_HOOKS = (
    '{"model":"é",\t"hooks": {"PreToolUse": [ {"matcher":"Bash","hooks":[{"type":"command","command":"lint"}]} ]}}'
)
THEIRS = {
    CLAUDE: THEIR_HOOKS,
    CODEX: THEIR_HOOKS,
    CLAUDE_MCP: '{\n    "mcpServers": {\n        "db": {"command": "db"}\n    }\n}\n',
    CODEX_MCP: '# Ours\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db" # Local\n',
}


def snapshot(root):
    paths = [path for path in root.rglob("*") if ".git" not in path.parts] + list(root.glob(".git/info/*"))
    return {str(path): path.is_file() and path.read_bytes() for path in paths}


def load(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_bytes().decode("utf-8-sig"))


def run_hook(root, name, event="SessionStart", cwd=None):
    """The registered command, as a client runs it."""
    command = load(root / name)["hooks"][event][-1]["hooks"][0]["command"]
    payload = json.dumps({"session_id": name, "cwd": str(cwd or root), "hook_event_name": event})
    done = subprocess.run(["sh", "-c", command], input=payload, cwd=cwd or root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def problems(project, *tools):
    return [finding.problem for finding in wiring.check(project.notebook.checkout, tools) if finding.problem]


def test_enable_wires_both_clients_out_of_gits_sight(project):
    project.commit()
    assert "Hooks need review" in project.cli("enable").stdout
    assert project.git("status", "--porcelain") == ""
    for name in (CLAUDE, CODEX):
        assert list(load(project.root / name)["hooks"]) == ["SessionStart", "UserPromptSubmit", "PreToolUse"]
        assert "not running" in run_hook(project.root, name)
    assert load(project.root / CLAUDE)["enabledMcpjsonServers"] == ["jevwatch"]
    assert load(project.root / CLAUDE_MCP)["mcpServers"] == load(project.root / CODEX_MCP)["mcp_servers"]


def test_no_hooks_adds_no_settings(project):
    assert {path.name for path in project.root.iterdir()} == {".git", ".gitattributes", "JEVMEM.md"}
    project.cli("enable", "--no-hooks", "--tool", "cursor", status=2)


def test_entries_stay_the_same_when_jevwatch_moves(project, monkeypatch):
    project.cli("enable")
    before = snapshot(project.root)
    monkeypatch.setattr(sys, "executable", "/elsewhere/python")
    project.cli("enable")
    assert snapshot(project.root) == before
    assert "/elsewhere/python" in (launchers.folder() / launchers.HOOK).read_text()


def test_hooks_pass_when_jevwatch_is_gone_and_the_daemon_mends_them(project, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/elsewhere/python")
        project.cli("enable")
    assert "uninstalled" in json.loads(run_hook(project.root, CLAUDE))["systemMessage"]
    assert run_hook(project.root, CLAUDE, "UserPromptSubmit") == ""
    assert "no installed jevwatch" in problems(project, "claude")[0]
    shutil.rmtree(launchers.folder())
    assert run_hook(project.root, CLAUDE) == ""
    with running_daemon():
        assert problems(project, "claude") == []


def test_paths_with_spaces_and_quotes_work(scratch_home, monkeypatch):
    odd = 'it\'s a "$(x)" `y` #é'
    monkeypatch.setenv("JEVWATCH_HOME", str(scratch_home / odd))
    project = Project.create(scratch_home / f"{odd} shop")
    project.cli("enable")
    project.cli("add", "--always", "decision", "We use Postgres 16.")
    with server.listening():
        assert "Postgres 16" in run_hook(project.root, CODEX)
    entry = load(project.root / CODEX_MCP)["mcp_servers"]["jevwatch"]
    assert b"stdio" in subprocess.check_output([entry["command"], *entry["args"], "--help"])
    assert problems(project, "claude") == []
    project.cli("disable")
    assert not (project.root / ".codex").exists()


@pytest.mark.parametrize(
    "files",
    [
        {},
        THEIRS,
        {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in THEIRS.items()},
        {name: text.rstrip() for name, text in THEIRS.items()},
        dict.fromkeys(THEIRS, ""),
        {CLAUDE: "{}", CODEX: '{"hooks": {"SessionStart": []}}', CLAUDE_MCP: '{"mcpServers": {}}', CODEX_MCP: "# a\n"},
        {".claude/commands/x.md": "x", CODEX_MCP: "[mcp_servers]\n", ".git/info/exclude": "/.mcp.json\r\n"},
    ],
)
def test_disable_leaves_every_byte_as_it_was(project, files):
    project.write(files)
    (project.root / ".cursor").mkdir()
    before = snapshot(project.root)
    project.cli("enable")
    project.cli("enable", "--tool", "cursor")
    assert problems(project, "claude", "codex", "cursor") == [wiring.REVIEW_STEPS]
    project.cli("enable")
    project.cli("disable")
    assert snapshot(project.root) == before
    assert not os.path.lexists(project.root / ".git/jevwatch")


def test_our_hooks_go_after_the_users_own(project):
    project.write(THEIRS)
    project.cli("enable")
    theirs, _ = load(project.root / CODEX)["hooks"]["PreToolUse"]
    assert [theirs] == json.loads(THEIR_HOOKS)["hooks"]["PreToolUse"]


def test_disable_keeps_what_was_added_since(project):
    project.cli("enable")
    settings, own = load(project.root / CLAUDE), {"type": "command", "command": "echo jevwatch"}
    settings["hooks"]["SessionStart"][0]["hooks"].append(own)
    later = '\n# The database\n[mcp_servers.db]\ncommand = "db"\n'
    toml = (project.root / CODEX_MCP).read_text() + '\n[mcp_servers.jevwatch.env]\nA = "1"\n' + later
    project.write({CLAUDE: json.dumps(settings | {"model": "x"}), CODEX_MCP: toml})
    project.cli("disable")
    assert load(project.root / CLAUDE) == {"hooks": {"SessionStart": [{"hooks": [own]}]}, "model": "x"}
    assert (project.root / CODEX_MCP).read_text().strip() == later.strip()


def test_entries_of_another_state_folder_are_replaced_and_removed(project, monkeypatch, scratch_home):
    before = snapshot(project.root)
    project.cli("enable")
    monkeypatch.setenv("JEVWATCH_HOME", str(scratch_home / "other"))
    assert "out of date" in problems(project, "codex")[0]
    project.cli("enable")
    assert len(load(project.root / CODEX)["hooks"]["SessionStart"]) == 1
    assert problems(project, "claude") == []
    project.cli("disable")
    assert snapshot(project.root) == before


@pytest.mark.parametrize("is_committed", [True, False])
def test_files_that_git_sees_get_entries_that_work_without_a_path(project, scratch_home, is_committed):
    project.write(THEIRS)
    if is_committed:
        project.commit()
    assert "safe to commit" in project.cli("enable").stdout
    project.cli("add", "--always", "decision", "We use Postgres 16.")
    project.commit()
    assert CLAUDE_MCP in project.git("ls-files")
    assert str(scratch_home) not in project.git("log", "-p")
    (project.root / "api").mkdir()
    with server.listening():
        assert "Postgres 16" in run_hook(project.root, CODEX, cwd=project.root / "api")
    entry = load(project.root / CLAUDE_MCP)["mcpServers"]["jevwatch"]
    assert subprocess.run([entry["command"], *entry["args"]], input=b"", cwd=project.root / "api").returncode == 0


def test_committed_entries_are_idle_for_a_teammate_and_outlast_their_disable(project, scratch_home):
    project.write(THEIRS)
    project.cli("enable")
    project.commit()
    project.git("clone", "-q", ".", "../clone")
    clone = Project(project.root.with_name("clone"))
    assert run_hook(clone.root, CODEX) == ""
    clone.cli("enable")
    assert "not running" in run_hook(clone.root, CODEX)
    clone.cli("disable")
    assert run_hook(clone.root, CODEX) == ""
    assert clone.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (CLAUDE, '{"hooks": {,}'),
        (CLAUDE, "[]"),
        (CLAUDE, "null"),
        (CLAUDE, '{"hooks": null}'),
        (CLAUDE, '{"hooks": {}, "hooks": {}}'),
        (CODEX, '{"hooks": {"PreToolUse": {}}}'),
        (CODEX, '{"hooks": {"PreToolUse": ["x"]}}'),
        (CLAUDE_MCP, "// A comment\n{}"),
        (CODEX_MCP, "model = "),
        (CODEX_MCP, 'mcp_servers = { db = { command = "db" } }'),
    ],
)
def test_a_file_that_is_not_understood_is_named_and_left_while_the_others_are_wired(project, name, text):
    project.write({name: text})
    assert f"{name} was left as it is" in project.cli("enable", status=1).stderr
    assert sum(finding.is_wired for finding in wiring.check(project.notebook.checkout)) == 3
    project.cli("disable")
    assert (project.root / name).read_text() == text


def test_a_broken_file_that_holds_our_paths_stays_out_of_git(project):
    project.commit()
    project.cli("enable")
    project.write({CODEX: (project.root / CODEX).read_text() + "}"})
    assert CODEX in project.cli("disable", status=1).stderr
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("link", "to"), [(".claude", "../out"), (CLAUDE_MCP, "../out/x"), (".codex", ".git/info")])
def test_nothing_is_written_through_a_link_that_leaves_the_project(project, scratch_home, link, to):
    (scratch_home / "out").mkdir()
    (project.root / link).symlink_to(to)
    assert "leads out of the project" in project.cli("enable", status=1).stderr
    assert [*(scratch_home / "out").iterdir(), *project.root.glob(".git/info/*.*")] == []
    project.cli("disable")


def test_a_link_inside_the_project_is_followed_and_its_target_decides_about_paths(project, scratch_home):
    project.write({"config/mcp.json": "{}"})
    (project.root / CLAUDE_MCP).symlink_to("config/mcp.json")
    project.commit()
    project.cli("enable")
    assert (project.root / CLAUDE_MCP).is_symlink()
    assert "jevwatch" in project.git("diff") and str(scratch_home) not in project.git("diff")


def test_another_server_of_our_name_is_kept_and_not_approved(project):
    text = '{"mcpServers": {"jevwatch": {"command": "other"}}}'
    project.write({CLAUDE_MCP: text})
    assert "its own server" in project.cli("enable").stdout
    assert "enabledMcpjsonServers" not in load(project.root / CLAUDE)
    project.cli("disable")
    assert (project.root / CLAUDE_MCP).read_text() == text


def test_worktrees_old_and_new_are_served_and_cleaned(project):
    project.commit()
    old, new = (Project(project.root.with_name(name)) for name in ("old", "new"))
    project.git("worktree", "add", "-q", str(old.root))
    project.cli("enable")
    project.git("worktree", "add", "-q", str(new.root))
    assert problems(old, "claude") == [] != problems(new, "claude")
    Upkeep(project.notebook.db).do_what_is_due()
    assert problems(new, "claude", "codex") == [wiring.REVIEW_STEPS]
    assert new.git("status", "--porcelain") == ""
    new.cli("disable")
    assert [each.git("status", "--porcelain", "--ignored") for each in (project, old, new)] == ["", "", ""]


def test_a_folder_without_git_is_wired(scratch_home):
    (scratch_home / "notes").mkdir()
    project = Project((scratch_home / "notes").resolve())
    project.cli("enable")
    assert "not running" in run_hook(project.root, CLAUDE)
    project.cli("disable")
    assert [path.name for path in project.root.iterdir()] == ["JEVMEM.md"]


def test_claude_desktop_gets_a_server_for_each_project(project, scratch_home):
    other = Project.create(scratch_home / "other/shop")
    path = platformdirs.user_config_path("Claude") / "claude_desktop_config.json"
    assert path.is_relative_to(Path.home())
    for each in (project, other):
        each.cli("enable", "--tool", "claude-desktop")
    assert not (project.root / ".claude").exists()
    project.cli("disable")
    (entry,) = load(path)["mcpServers"].values()
    assert entry["args"] == [str(home.state_dir() / "bin/jevwatch-mcp"), "--root", str(other.root)]
