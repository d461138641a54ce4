from tests.keeper import fingerprint


def test_the_cached_database_is_outdated_by_a_migration_and_not_by_other_code(tmp_path):
    migration = tmp_path / "shards" / "migrations" / "0001_initial.py"
    migration.parent.mkdir(parents=True)
    seen = [fingerprint(tmp_path)]
    for text in ("operations = []", "operations = [1]"):
        migration.write_text(text)
        seen.append(fingerprint(tmp_path))
    (tmp_path / "shards" / "views.py").touch()

    assert len(set(seen)) == 3
    assert fingerprint(tmp_path) == seen[-1]
