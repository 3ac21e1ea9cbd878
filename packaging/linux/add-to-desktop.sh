#!/bin/sh
# Put this bundle in the applications menu and open *.citesieve files with it, for this user.
# Run it again after moving the bundle, or with --remove to undo it.
set -eu
bundle=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/citesieve.desktop
mime=$data/mime/packages/citesieve.xml
icon=$data/icons/hicolor/scalable/apps/citesieve.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$mime" "$icon"
    echo "CiteSieve is no longer in the applications menu."
else
    install -D -m 644 "$bundle/citesieve-mime.xml" "$mime"
    install -D -m 644 "$bundle/citesieve.svg" "$icon"
    mkdir -p "$data/applications"
    # A desktop entry escapes once for the command line and once more for the file.
    program=$(printf %s "$bundle/citesieve" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$bundle/citesieve.desktop"; printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
    echo "CiteSieve is now in the applications menu."
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
