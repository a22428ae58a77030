"""Every speed benchmark, one after another. Run it on a quiet machine, with a display such as Xvfb's.

    python -m benchmarks DATA [NAME...]

DATA holds audio/common_voice_18_en, audio/common_voice_6, audio/long_form, audio/speechocean762 and
transcripts/artie. With NAMEs, only the benchmarks that start so are run. Those that start with gpu
run only when named.
"""

import argparse
import compileall
import subprocess
import sys
from pathlib import Path

import audit_app

VOICES, LEARNERS = "{data}/audio/common_voice_18_en", "{data}/audio/speechocean762"
OTHERS, ARTIE = "{data}/audio/common_voice_6", "{data}/transcripts/artie/transcripts.csv"
SMALL, CTC = "openai/whisper-small", "facebook/wav2vec2-base-960h"
EXACT, LOSSY = "batch ct2-float32", "ct2-int8 faster-float32 faster-int8"
ON_A_GPU = "--clips 200 --turns 1 --batch 16 32 64 --peers single batch"
LONG = "transcription {data}/audio/long_form --clips 3 --turns 1 --batch 3"
BENCHMARKS = {
    "whisper-200": f"transcription {VOICES} --clips 200 --peers single",
    "whisper-base": f"transcription {LEARNERS} --clips 48 --batch 1 4 8 --peers {EXACT} {LOSSY}",
    "whisper-small": (
        f"transcription {LEARNERS} --model {SMALL} --clips 16 --turns 1 --batch 4 8 --peers {EXACT}"
    ),
    "whisper-suite": f"transcription {LEARNERS} --clips 16 --suite standard --batch 4 8 --peers {EXACT}",
    "whisper-german": (
        f"transcription {OTHERS}/de --language de --clips 20 --turns 1 --batch 5 --peers {EXACT}"
    ),
    "whisper-thai": f"transcription {OTHERS}/th --language th --clips 20 --turns 1 --batch 5 --peers {EXACT}",
    "whisper-long": f"{LONG} --peers single batch faster-float32",
    "whisper-longer": f"{LONG} --conditions noise:20 reverb:0.5 mask:10 --peers batch faster-float32",
    "wav2vec2": f"transcription {LEARNERS} --model {CTC} --clips 60 --batch 2 8 --peers single batch",
    "qwen": (
        f"transcription {LEARNERS} --model random-qwen3-asr-0.6b --clips 24 --turns 1 --batch 8 24 --peers "
        "single batch"
    ),
    "gpu-whisper": f"transcription {VOICES} --model random-whisper-large-v3-turbo {ON_A_GPU} ct2-float32",
    "gpu-qwen": f"transcription {VOICES} --model random-qwen3-asr-0.6b {ON_A_GPU}",
    "scoring": f"scoring {ARTIE}",
    "overhead-clean": f"overhead {LEARNERS} --clips 60",
    "overhead-suite": f"overhead {LEARNERS} --clips 6 --suite standard",
    "questions": f"features {ARTIE}",
    "models": "models {data}",
    "window-screens": f"window screens {ARTIE} --clips 2000 20000",
    "window-answers": f"window answers {ARTIE}",
    "window-audit": f"window audit {VOICES} {LEARNERS} --model openai/whisper-base {CTC}",
    "scale-views": "scale views",
    "scale-growth": "scale growth",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help=", ".join(BENCHMARKS))
    options = parser.parse_args()
    compileall.compile_dir(Path(audit_app.__file__).parent, quiet=1)  # as installing a wheel does
    failed = False
    for name, line in BENCHMARKS.items():
        if name.startswith(tuple(options.names)) if options.names else not name.startswith("gpu"):
            module, *arguments = (word.format(data=options.data) for word in line.split())
            print(f"\n## {name}", flush=True)
            failed |= bool(
                subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments]).returncode
            )
    return failed


if __name__ == "__main__":
    sys.exit(main())
