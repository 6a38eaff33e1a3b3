"""What stands in for LLVM in a page that has not loaded it."""

from dataclasses import replace

from irlab import api
from irlab.diagnose.refusals import check_module
from irlab.errors import InputError, LLVMError
from irlab.ir.paste.losses import check_whole
from irlab.ir.paste.repair import read_repaired
from irlab.llvm.backend import Backend


class PageBackend(Backend):
    def __init__(self) -> None:
        self.has_verified = False

    def verify(self, ir: str) -> None:
        """irlab's own checks. They catch the common slips, and pass some IR that LLVM refuses."""
        self.has_verified = True
        try:
            _check(ir)
        except InputError as error:
            if error.diagnostic.code in ("limit", "needs-llvm"):
                raise
            # Under the code `invalid` the message would be quoted as LLVM's.
            code = "syntax" if error.diagnostic.code == "invalid" else error.diagnostic.code
            raise LLVMError.of(replace(error.diagnostic, code=code)) from None


def _check(ir: str) -> None:
    check_whole(module := read_repaired(ir))
    for diagnostic in api.explain(module.source.text).diagnostics:
        if diagnostic.severity == "error" or diagnostic.code == "late-type":
            raise InputError.of(diagnostic)
    check_module(module)
