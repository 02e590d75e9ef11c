import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from stock import EVERY, FRONT, HALVES, SQUARE, assert_same, holding, mixed, waves

import tessray

SCENE = mixed()


def drawn(scene=SCENE):
    tessray.Mesh(*waves(120))
    return scene.render([FRONT] * 3, EVERY)[-1]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_draws_while_its_parent_does():
    want, is_done = drawn(), threading.Event()
    with ThreadPoolExecutor(1) as thread:
        busy = thread.submit(lambda: [drawn() for _ in iter(is_done.is_set, True)])
        try:
            for _ in range(3):
                with multiprocessing.get_context("fork").Pool(1) as pool:
                    assert_same(pool.apply_async(drawn).get(120), want)
        finally:
            is_done.set()
        busy.result()


def test_a_scene_is_whole_in_another_process():
    program = (
        "import pickle, sys; s, c, p = pickle.load(sys.stdin.buffer); pickle.dump(s.render(c, p), sys.stdout.buffer)"
    )
    given = pickle.dumps((SCENE, FRONT, EVERY))
    answer = subprocess.run([sys.executable, "-c", program], input=given, capture_output=True, check=True)
    assert_same(pickle.loads(answer.stdout), drawn())
    first, second, *_ = pickle.loads(given)[0].instances
    assert first.geometry is second.geometry


def test_a_damaged_pickle_is_refused():
    unpack, (packed,) = FRONT._inner.__reduce__()
    with pytest.raises(ValueError, match="damaged"):
        unpack(bytes([packed[0] ^ 1]) + packed[1:])


def test_a_drawing_is_not_torn_by_a_change():
    mesh = tessray.Mesh(SQUARE * 9, HALVES)
    scene = holding(mesh)
    with ThreadPoolExecutor(3) as threads:
        jobs = [threads.submit(scene.render, [FRONT] * 8, "depth") for _ in range(20)]
        while not jobs[-1].done():
            mesh.update(mesh.vertices * (1, 1, -1) + (0, 0, 1))
    assert all(np.ptp([frame.depth for frame in job.result()]) < 1e-4 for job in jobs)


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot send itself Ctrl+C")
@pytest.mark.parametrize("mode", ["hybrid", "path"])
def test_ctrl_c_ends_a_drawing_of_hours(mode):
    want = drawn()
    camera = tessray.Camera.look_at((0, 0, 5), (0, 0, 0), size=(300, 300))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        SCENE.render([camera] * 100, mode=mode, samples=65_536, threads=1)
    signal.signal(signal.SIGINT, before)
    # The one thread has to be free again for this.
    assert_same(SCENE.render(FRONT, EVERY, threads=1), want)


def test_the_command_needs_no_numpy_and_the_package_nothing_else():
    for absent, program in (
        (["numpy"], "import tessray.__main__"),
        (["PIL", "trimesh", "OpenGL"], "import tessray.pyrender; from tessray import *; Scene().add(Sphere(1))"),
    ):
        subprocess.run(
            [sys.executable, "-c", f"import sys; sys.modules |= dict.fromkeys({absent}); {program}"], check=True
        )
