from tests.faults.harness import harness


def test_one_of_each_fault_loses_nothing_and_leaks_nothing(tmp_path):
    with harness(tmp_path, seed=1, CANONKEEP_JOB_LEASE="5") as table:
        table.strike("kill the worker", "import")
        table.strike("kill the web server", "approval")
        table.strike("kill PostgreSQL", "commit")
        table.strike("wipe the broker", "enrichment")
        table.strike("make storage fail", "import")
        table.strike("make the model hang", "enrichment")

        table.check()

    assert table.tally["struck mid-work"]
