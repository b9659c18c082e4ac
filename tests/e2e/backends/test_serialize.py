"""Every member of a request or a reply must reach the other process, and so the job's keys too.

clang parses job/serialize.c. The test follows the members' types from `struct request` and `struct
reply`, and looks for each member in the serialize_ functions.
"""

import json
import re
import subprocess

import pytest
from driver import ROOT

NOT_SENT = {
    "job.uses_caches",  # the supervisor chooses a worker by it
    "job_program.program",  # a worker finds the binary by its key
    "job.device",  # a worker gets its device when it opens
    "job.group",
    "job_program.device",
    "expr.at",  # only messages need these two
    "expr.name",
}
# Each is copied whole, which is right only while it holds no pointer.
SENT_WHOLE = {"launch", "region", "tensor_map", "device_traits"}


def nodes_under(node):
    yield node
    for child in node.get("inner", []):
        yield from nodes_under(child)


def unsent_members(*includes):
    flags = ["-std=c11", "-D_GNU_SOURCE", "-fsyntax-only", "-Xclang", "-ast-dump=json"]
    folders = [f"-I{folder}" for folder in (*includes, ROOT / "runner")]
    command = ["clang", *flags, *folders, ROOT / "runner/job/serialize.c"]
    unit = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    structs = {
        node["name"]: node
        for node in nodes_under(unit)
        if node.get("completeDefinition") and node.get("name")
    }
    used = {
        node.get("referencedMemberDecl")
        for function in unit["inner"]
        if function.get("name", "").startswith("serialize_")
        for node in nodes_under(function)
    }
    del structs["location"]  # the type of expr.at
    unsent, tags = set(), ["request", "reply", "device_info", "argument"]  # typedefs hide two
    for tag in tags:
        for field in structs[tag]["inner"]:
            if field["kind"] != "FieldDecl" or "name" not in field:
                continue
            if tag in SENT_WHOLE:
                assert not re.search(r"\*|struct|_list", field["type"]["qualType"]), field["name"]
            elif field["id"] not in used:
                unsent.add(f"{tag}.{field['name']}")
        # This includes the `items` of each LIST.
        for field in nodes_under(structs[tag]):
            if field.get("kind") == "FieldDecl":
                found = re.findall(r"struct (\w+)", field["type"]["qualType"])
                tags += [name for name in found if name in structs and name not in tags]
    return unsent


def test_every_member_is_serialized():
    assert unsent_members() == NOT_SENT


@pytest.mark.parametrize("tag", ["sampling", "source_table"])
def test_a_new_member_is_noticed(tmp_path, tag):
    header = (ROOT / "runner/job/job.h").read_text()
    (tmp_path / "job").mkdir()
    (tmp_path / "job/job.h").write_text(
        header.replace(f"struct {tag} {{", f"struct {tag} {{ bool added;")
    )
    assert unsent_members(tmp_path) - NOT_SENT == {f"{tag}.added"}
