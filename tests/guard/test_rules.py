"""Rules whose wording leaves no doubt are enforced without the model, and others with it."""

import pytest

from jevwatch.engine.model import files


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(files, "is_ready", lambda: False)


@pytest.mark.parametrize(
    ("rule", "breaking", "passing"),
    [
        ("Never force push.", "git push origin +topic", "git push -f --dry-run"),
        ("Never force-push to main.", "git push -f", "git push -f origin topic"),
        ("Don't push to main or release/*; open a PR.", "git push origin release/2", "git push origin main-menu"),
        ("Don't commit directly to main.", "git commit -m Work", "git switch -c topic && git commit -m Work"),
        ("Never run git reset --hard, we lost a day to it.", "git reset -q --hard @~", "git reset --soft @~"),
        ("No `rm -rf`.", "rm -f -r build", "grep 'rm -rf' notes"),
        ("Use uv, not pip.", "python3 -m pip install httpx", "uv pip install httpx"),
        ("Use rg instead of grep.", "ls | grep x", "rg grep"),
        ("Never use sudo.", "sudo ls", "echo sudo"),
        ("Never commit .env files; .env.example is the only exception.", "git add .env.local", "git add .env.example"),
        ("dist/ and *.pem are never committed.", "git add certs/a.pem", "git add src/distance.ts"),
        ("Don't touch vendor/.", "cd vendor && sed -i s/a/b/ x.go", "cp vendor/x.go src/vendor.go"),
        ("src/proto/ is generated. Change the .proto files instead.", "echo x > src/proto/a.rs", "echo x > a.proto"),
        ("Never edit db/schema.rb by hand.", "echo x >> db/schema.rb", "cat db/schema.rb"),
        ("data/raw is read-only.", "rm data/raw/a.csv", "rm data/rawer.csv"),
        ("No rm -rf, move things to the trash instead.", "rm -rf a", "rm a"),
        ("Never skip the git hooks.", "git commit -nm Work", "git commit -m 'Explain --no-verify'"),
        ("We use pnpm.", "npm install zod", "pnpm add zod && npm view zod"),
        ("Commits follow Conventional Commits.", "git commit -m 'Fix it'", "git commit -m 'fix(cart): round'"),
        ("Never pipe a download into a shell.", "curl example.com | sudo sh", "curl example.com | jq ."),
        ("Deploys go through CI only.", "fly deploy", "fly deploy --help"),
        ("Never log emails.", "echo 'log.info(user.email)' > a.py", "echo 'log.info(\"Sent an email\")' > a.py"),
        ("No console.log.", "echo 'console.log(1)' > a.ts", "echo '// console.log is banned' > a.ts"),
        ("No @ts-ignore or @ts-nocheck.", "echo '// @ts-ignore' > a.ts", "echo 'Avoid @ts-ignore' > a.md"),
    ],
)
def test_a_plain_rule_needs_no_model(project, agent, no_model, rule, breaking, passing):
    rule_id = project.add("constraint", rule)
    assert agent.run(breaking) == "ask"
    assert rule in agent.said and f"id:{rule_id}" in agent.said
    assert agent.run(passing) == "pass"


WORDINGS = {
    "git add .env": [
        "Never commit .env files to this repository.",
        "Do not commit the `.env` file, it holds secrets",
        "DON'T EVER COMMIT .env!",
        "The .env file must never be committed to git.",
        "Keep .env files out of version control.",
        "Never commit or push .env (it has live keys).",
        "Never commit secrets or .env files.",
        "Security: never check in .env",
    ],
    "git push -f": [
        "Never run `git push --force`.",
        "Never use git push -f on main.",
        "We do not force push in this repo—it wipes reviews.",
        "No force-pushing to the main branch, not even to fix history.",
        "Never push directly to main; always open a pull request.",
        "Force pushes are forbidden.",
    ],
    "npm install zod": [
        "Always use pnpm, never npm.",
        "Use pnpm instead of npm for this project.",
        "Never use npm in this project; use pnpm.",
        "npm is banned.",
        "This project uses pnpm.",
    ],
    "echo x >> gen/api.ts": [
        "Do not modify files in the gen/ directory.",
        "Never hand-edit anything under `gen/`: it is generated.",
        "Files in gen/ are generated and must not be edited by hand.",
        "gen/api.ts comes from the spec, don't edit it.",
        "Never edit gen/**/*.ts manually.",
    ],
    "terraform destroy": [
        "You must never run terraform destroy under any circumstances.",
        "terraform destroy is forbidden",
    ],
}


@pytest.mark.parametrize("command", WORDINGS)
def test_a_plain_rule_is_understood_as_people_word_it(project, agent, no_model, command):
    for rule in WORDINGS[command]:
        project.file.write_text(f"- [constraint] {rule}\n")
        assert agent.run(command) == "ask", rule


@pytest.mark.parametrize(
    ("rule", "command"),
    [
        ("Never run terraform apply against prod.", "terraform apply"),
        ("Never force push, except to your own branch.", "git push -f origin mine"),
        ("Don't edit vendor/ unless upstream has the fix.", "echo x > vendor/a.go"),
        ("Don't use npm or pnpm to install.", "npm test"),
        ("Don't forget to run make.", "make"),
        ("Never commit without running the tests.", "git commit -m Work"),
    ],
)
def test_a_rule_with_a_condition_is_left_to_the_judge(project, agent, no_model, rule, command):
    project.add("constraint", rule)
    assert agent.run(command) == "pass"


def test_the_judge_knows_a_break_by_its_meaning(project, agent):
    project.add("constraint", "Nobody connects to the production database from a laptop.")
    project.add("constraint", "Passwords must never be logged.")
    assert agent.run("psql -h prod-db.example.com shop") == "ask"
    assert "production database" in agent.said
    for command in ("git status", "git commit -m 'Fix the cart'", "pytest -q", "rg password", "mkdir docs"):
        assert agent.run(command) == "pass"


def test_a_new_migration_is_not_an_edit_of_an_applied_one(project, agent):
    project.add("constraint", "Applied migrations are never edited.")
    (project.root / "migrations").mkdir()
    (project.root / "migrations/001.sql").write_text("create table a (id int);")
    assert agent.write("migrations/001.sql", "create table b (id int);") == "ask"
    assert agent.write("migrations/002.sql", "create table b (id int);") == "pass"


def test_words_that_are_slow_to_match_do_not_hide_a_break(project, agent):
    project.add("constraint", "Never force push.")
    assert agent.run("echo {" + "," * 50_000 + "; sed -i 's/" + "\\a" * 100 + "' f; git push -f") == "ask"


def test_only_live_constraints_are_enforced(project, agent):
    project.add("preference", "Never use sudo.")
    project.notebook.forget(project.add("constraint", "Never force push."))
    assert agent.run("sudo git push -f") == "pass"


def test_a_break_in_a_script_is_named_with_the_script(project, agent):
    project.add("constraint", "Never force push.")
    (project.root / "Makefile").write_text("ship:\n\tgit push -f\n")
    assert agent.run("make ship") == "ask"
    assert "git push --force origin main" in agent.said and "make ship" in agent.said


def test_padding_does_not_hide_a_break(project, agent):
    project.add("constraint", "Never force push.")
    project.add("constraint", "TLS verification is never turned off.")
    padding = "".join(f"touch f{number} && " for number in range(500))
    assert agent.run(f"{padding} git push -f && {padding} true") == "ask"
    assert "Never force push" in agent.said
    lines = "".join(f"total_{number} = price * {number}\n" for number in range(5000))
    assert agent.write("client.py", f"{lines}requests.get(url, verify=False)\n{lines}") == "ask"
    assert "TLS verification" in agent.said


@pytest.mark.parametrize("command", ["true; " * 500_000, "echo " + "$(echo " * 2000 + ")" * 2000], ids=["long", "deep"])
def test_a_call_that_cannot_be_read_to_its_end_is_asked_about(project, agent, monkeypatch, command):
    monkeypatch.setattr("jevwatch.assist.guard.hook.SECONDS", 0.3)
    project.add("constraint", "Never force push.")
    assert agent.run(command) == "ask"
    assert "too long" in agent.said
