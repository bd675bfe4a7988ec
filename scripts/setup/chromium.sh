#!/usr/bin/env bash
# Makes sure of a browser for the rendering tests. This is the only step that needs root.
source "$(dirname "$0")/../checkout.sh"

if [[ -n ${CHROMIUM:-} ]] || have chromium || have chromium-browser || have google-chrome; then exit; fi
remedy="install Chromium, or set CHROMIUM to the path of a Chrome or Chromium program"
have apt-get || fail "the browser tests need Chromium" "$remedy"

as_root=()
if ((EUID != 0)); then
    have sudo || fail "the browser tests need Chromium, and installing it needs root" "$remedy"
    as_root=(sudo)
fi
say "Installing Chromium"
"${as_root[@]}" apt-get -qq update >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends chromium >/dev/null ||
    fail "apt could not install Chromium" "$remedy"
