from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension

setup(
    name="tracker",
    ext_modules=[CppExtension("tracker", ["tracker.cc"], extra_compile_args=["-g", "-O2"])],
    cmdclass={"build_ext": BuildExtension},
)
