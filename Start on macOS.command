#!/bin/sh
# Double-click this in the Finder.
here=$(dirname "$0")
# Where python.org's installer and Homebrew put Python, which a new window may not know yet.
PATH="$PATH:/Library/Frameworks/Python.framework/Versions/Current/bin:/opt/homebrew/bin:/usr/local/bin"
export PATH
if [ -f "$here/scripts/start" ]; then
    sh "$here/scripts/start" "$@" && exit
else
    echo "This file works only inside Astragal's folder. Put it back there, and start again." >&2
fi
printf '\nPress Return to close this window. ' >&2
read -r _
exit 1
