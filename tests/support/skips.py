"""The skips that --strict-skips allows. They are for hardware and privileges that a CI machine may
lack. A missing program is never among them: tools/install-packages installs it."""

# The start of a test's name, and words of its reason.
ALLOWED = {
    "test_an_edited_include_on_a_search_path_takes_effect[opencl-flag]": "OpenCL has no -include",
    "test_nvml_sees_another_process": "needs an NVIDIA GPU",
    "test_an_idle_gpu_gets_its_clock_back": "needs an NVIDIA GPU",
    "test_the_processors_own_counters": "instructions cannot be read here",
    "test_cgroup_limits": "does not use cgroups",
    "test_waiting_for_an_idle_device": "other programs really were using",
    "test_healthy_cases_do_not_all_draw_warnings": "other programs really were using",
}


def is_allowed(name: str, reason: str) -> bool:
    return any(name.startswith(start) and words in reason for start, words in ALLOWED.items())
