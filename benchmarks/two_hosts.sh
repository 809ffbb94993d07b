#!/bin/bash
# Runs taiyaku on two hosts made from network namespaces, and prints the bytes that crossed between them.
#
#     sudo benchmarks/two_hosts.sh run SOURCE --db /some/folder/two.db
#
# The second host has its own name, and an empty cache and /tmp: it shares only the install. Needs iproute2.
set -euo pipefail
bin=$(cd "$(dirname "$0")/../.venv/bin" && pwd)
first=10.213.0.1 second=10.213.0.2

if [ "${TAIYAKU_AS_SSH:-}" ]; then  # mpiexec calls this script in place of ssh: options, the host, the command
    while [ "$1" != $second ]; do shift; done
    shift
    exec ip netns exec taiyaku-second unshare --uts --mount bash -c "
        hostname second && mount -t tmpfs none /tmp && mount -t tmpfs none '$TAIYAKU_AS_SSH' && cd / && $*"
fi

trap 'ip netns delete taiyaku-first; ip netns delete taiyaku-second' EXIT
ip netns add taiyaku-first
ip netns add taiyaku-second
ip link add wire netns taiyaku-first type veth peer wire netns taiyaku-second
for host in first second; do
    ip -n taiyaku-$host address add ${!host}/24 dev wire
    ip -n taiyaku-$host link set wire up
    ip -n taiyaku-$host link set lo up
done

sleep 2  # MPI passes over a link that has no carrier yet
cache=$("$bin/python" -c 'from taiyaku.files.cache import cache_folder; print(cache_folder())')
time TAIYAKU_AS_SSH=$cache UCX_TLS=tcp,self ip netns exec taiyaku-first \
    "$bin/mpiexec" -launcher ssh -launcher-exec "$(realpath "$0")" -localhost $first -hosts $first,$second -n 2 -wdir / \
    "$bin/taiyaku" "$@"
ip netns exec taiyaku-first grep . /sys/class/net/wire/statistics/{tx,rx}_bytes
