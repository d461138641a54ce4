"""A commit writes exactly one copy, whatever happens to its worker."""

import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from campaigns.jobs.queue import enqueue
from campaigns.jobs.running import Run, claim, execute, requeue_lost_jobs
from campaigns.models import Job, Source
from config.services.process import wait_until
from knowledge.models import Scene
from knowledge.scenes.commit import commit_scenes
from knowledge.scenes.parts import CharacterState, LorebookEntry, SceneParts
from knowledge.scenes.playing import end_session, start_scene
from shards.models import Shard
from tests.making import finish_jobs

WRITTEN = ["*Present: Mara*\n\nA gong.", "Gong", "Pale.", "Tin."]


class Killed(BaseException):
    pass


@pytest.fixture
def scene(campaign, mara):
    parts = SceneParts(
        narrative="A gong.",
        present=[mara],
        lorebook=[LorebookEntry("Gong", "Tin.")],
        states=[CharacterState(mara, "Pale.")],
    )
    return start_scene(campaign, parts)


def written(scene):
    return sorted(
        Shard.unfiltered.filter(source=scene.source).values_list("content__text", flat=True)
    )


def commits():
    return Job.objects.filter(kind=commit_scenes.kind)


def test_a_commit_cut_short_anywhere_writes_nothing(campaign, scene):
    end_session(campaign, 1)
    run, cuts = Run(claim(commits())), 0

    def dying_after(statements):
        left = iter(range(statements))

        def count(execute, sql, *rest):
            if "SAVEPOINT" not in sql and next(left, None) is None:
                raise Killed
            return execute(sql, *rest)

        return connection.execute_wrapper(count)

    while True:
        try:
            with dying_after(cuts * 13):
                commit_scenes.handler(run)
            break
        except Killed:
            cuts += 1
            assert written(scene) == []
            assert Scene.unfiltered.get().status == "open"

    assert cuts > 5
    assert written(scene) == WRITTEN


@pytest.mark.django_db(transaction=True)
def test_two_commits_at_once_write_one_copy(campaign, scene):
    end_session(campaign, 1)
    enqueue(commit_scenes, campaign, key="another")
    jobs, together = [claim(commits()), claim(commits())], threading.Barrier(2)

    def work(job):
        together.wait()
        execute(job)
        connection.close()

    threads = [threading.Thread(target=work, args=[job]) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    assert [job.status for job in commits()] == ["done", "done"]
    assert written(scene) == WRITTEN


@pytest.mark.django_db(transaction=True)
def test_a_killed_worker_leaves_no_lock_and_no_half(campaign, scene, request):
    end_session(campaign, 1)

    def worker_is_held_up():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_clear_snapshot()")
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.fetchone()

    # The source is the last row that a commit writes, so the worker stops there with all else done.
    with transaction.atomic():
        list(Source.unfiltered.filter(pk=scene.source_id).select_for_update(no_key=True))
        worker = request.getfixturevalue("worker")
        wait_until(worker_is_held_up, 60)
        assert worker_is_held_up()
        worker.kill()
        worker.wait()

    commits().update(lease_until=timezone.now() - timedelta(seconds=1))
    assert written(scene) == []
    requeue_lost_jobs()
    finish_jobs(campaign)

    assert commits().get().attempt == 2
    assert written(scene) == WRITTEN
