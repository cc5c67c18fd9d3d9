"""`askwell train`, on the toy dialogues."""

import signal
import subprocess
import time

from harness import BUILD, PROGRAM, ProgramTest

TRAIN = ("train", "toy.json", "--model", "toy", "--threads", "1", "--rank", "4")


class Train(ProgramTest):
    def adapter(self, out):
        return (self.folder / out / "adapter_model.safetensors").read_bytes()

    def stop_at_a_checkpoint(self, command, how):
        checkpoint = self.folder / "stopped/checkpoint.akw"
        before = checkpoint.exists() and checkpoint.stat().st_mtime_ns
        with subprocess.Popen(
            [PROGRAM, *command, "--checkpoint-seconds", "0"],
            cwd=self.folder,
            env=self.environment,
            stderr=subprocess.DEVNULL,
        ) as child:
            while before == (checkpoint.exists() and checkpoint.stat().st_mtime_ns):
                self.assertIsNone(child.poll())
                time.sleep(0.001)
            child.send_signal(how)
        return child.returncode

    def test_a_killed_run_resumes_to_the_same_model(self):
        command = (*TRAIN, "--epochs", "10", "--out")
        [whole] = self.records(*command, "whole")
        self.assertEqual(whole["dev"][0]["name"], "toy.json (held out)")
        self.assertEqual(self.stop_at_a_checkpoint((*command, "stopped"), signal.SIGKILL), -9)
        self.assertEqual(self.stop_at_a_checkpoint((*command, "stopped"), signal.SIGINT), 1)
        [resumed] = self.records(*command, "stopped")
        self.assertGreater(resumed["resumed_from"], 1)
        self.assertEqual(self.adapter("stopped"), self.adapter("whole"))
        self.assertIn("yes_no_accuracy", self.records("eval", "toy.json", "--model", "whole")[0])

    def test_only_training_needs_libtorch(self):
        for binary in (PROGRAM, BUILD / "lib/libaskwell.so"):
            self.assertNotIn("torch", self.execute("ldd", binary).stdout)
        self.environment["ASKWELL_TORCH_MODULE"] = "absent.so"
        self.fails(*TRAIN, "--out", "out", saying="libtorch")
        self.assertFalse((self.folder / "out").exists())
        self.records("eval", "toy.json", "--model", "toy")

    def test_an_installed_copy_finds_its_module(self):
        self.execute("cmake", "--install", BUILD, "--prefix", self.folder / "staged")
        program = (self.folder / "staged").rename(self.folder / "moved") / "bin/askwell"
        self.execute(program, *TRAIN, "--epochs", "0.1", "--out", "out")
        self.assertTrue(self.adapter("out"))

    def test_bad_data_is_named(self):
        self.write("bad.json", '{"data": [{"paragraphs": [{"context": 3}]}]}')
        self.fails(*TRAIN, "--dev", "bad.json", "--out", "out", saying="bad.json: data[0]")
        self.fails(*TRAIN, "--full", "--out", "out", saying="--rank", status=2)

    def test_a_tuned_faq_is_used_without_libtorch(self):
        rows = "q,a\nred blue,Colours.\ngreen,Colours.\ncat,Animals.\ndog cat,Animals.\n"
        options = ("--model", "toy", "--tune", "--tune-steps", 5, "--threads", 1)
        [made] = self.records("faq", "train", self.write("f.csv", rows), "--out", "f.akw", *options)
        self.assertTrue(made["tuned"])
        self.environment["ASKWELL_TORCH_MODULE"] = "absent.so"
        self.assertEqual(self.records("faq", "ask", "f.akw", "dog cat")[0]["answer"], "Animals.")
