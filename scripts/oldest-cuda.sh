# shellcheck shell=bash
# CUDA 11.8, our oldest toolkit, which conda-forge lacks. It is unpacked from Debian 12's non-free
# packages, and the system's apt sources stay as they are.

# Prints the folder that has its nvcc, and puts it there the first time.
oldest_toolkit() {
    local toolkit=${downloads:?}/cuda-11.8
    [[ -f $toolkit/complete ]] || fetch_oldest_toolkit "$toolkit" >&2 || return
    echo "$toolkit/bin"
}

fetch_oldest_toolkit() (
    toolkit=$1 apt=$1/apt
    say "fetching CUDA 11.8"
    rm -rf "$toolkit"
    mkdir -p "$apt"/{lists/partial,sources} "$toolkit"/{bin,nvvm}
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -vm 1 security)
    echo "deb $mirror bookworm main non-free" >"$apt/sources/debian.list"
    export APT_CONFIG=$apt/config
    printf '%s "%s";\n' Dir::Etc::SourceList /dev/null Dir::Etc::SourceParts "$apt/sources" \
        Dir::State::Lists "$apt/lists" Dir::Cache "$apt" APT::Sandbox::User root >"$APT_CONFIG"
    cd "$apt" && apt-get -qq update &&
        apt-get -qq download nvidia-cuda-{toolkit,dev} lib{thrust,cub,cu++}-dev || exit
    # Most of it is static libraries of mathematics, so tar stops once it has what we need.
    libraries=./usr/lib/$(cc -print-multiarch)
    tar -x --occurrence ./usr/include "$libraries"/libcuda{devrt,rt_static}.a \
        < <(dpkg-deb --fsys-tarfile nvidia-cuda-dev_*.deb 2>/dev/null) || exit
    rm nvidia-cuda-dev_*.deb
    for package in *.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --exclude=./usr/share || exit
    done

    # Laid out as by NVIDIA's installer, which is the one way that works from any folder.
    private=usr/lib/nvidia-cuda-toolkit
    mv usr/bin/{ptxas,cudafe++,fatbinary,nvlink} $private/bin/{nvcc,cicc,crt} "$toolkit/bin" &&
        mv $private/libdevice "$toolkit/nvvm" && mv usr/include "$toolkit" &&
        mv usr/lib/*-linux-gnu "$toolkit/lib64" || exit
    cat >"$toolkit/bin/nvcc.profile" <<'PROFILE'
TOP = $(_HERE_)/..
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(_HERE_):
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"
PROFILE
    rm -rf "$apt"
    touch "$toolkit/complete"
)
