#!/usr/bin/env bash
# usage: manual.sh PROGRAM OUTPUT
# Writes the man page from the program's own help, so that each option is described once.
set -euo pipefail
program=$1

escaped() {
  sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`/\\(ga/g'
}

# Turns the entries of a help text into paragraphs. With `common` it takes the options of every command, else the rest.
# A description starts in column 31: on the entry's own line if there is room, and else on the next.
entries() {
  awk -v common="${1:-}" '
    function flush(below) {
      if (entry == "") return
      name = below == "" ? substr(entry, 3, 28) : substr(entry, 3)
      sub(/ +(Excludes:|Needs:).*| +$/, "", name)
      gsub(/,-/, ", -", name)
      print "NAME " name "\nTEXT " substr(below == "" ? entry : below, 31)
      entry = ""
    }
    /^   / { flush($0); next }
    { flush("") }
    /^[^ ].*:$/ { listing = ($0 == "Options of every command:") == (common != "") }
    listing && /^  / && !/^  -h,--help/ { entry = $0 }
    END { flush("") }' | escaped | sed -e 's/^NAME \(.*\)/.TP\n\\fB\1\\fR/' -e 's/^TEXT /\\\&/'
}

{
  cat <<TEXT
.TH QUIA 1 "" "$("$program" --version)" "User Commands"
.SH NAME
quia \- a model checker that says why
.SH SYNOPSIS
.B quia
.I COMMAND
.RI [ OPTIONS ]
.RI [ MODEL ]
.SH DESCRIPTION
quia checks a model against formulas or sentences, and answers each failure with a trace and its causes.
The extension of the model's file picks its language.
.SH COMMANDS
TEXT
  for command in $("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'); do
    help=$("$program" "$command" --help)
    sed -n 's/^Usage: //p' <<<"$help" | escaped | sed 's/^/.SS /'
    head -n 1 <<<"$help" | escaped | sed 's/$/./'
    entries <<<"$help"
  done
  echo '.SH OPTIONS OF EVERY COMMAND THAT OPENS A MODEL'
  "$program" check --help | entries common
  cat <<'TEXT'
.SH EXIT STATUS
The first that applies:
2 for bad input;
1 if a property fails;
3 if something is unknown;
0 if all is well.
.SH SEE ALSO
The manual and the examples, in
.I share/doc/quia
under the prefix that quia is installed in.
TEXT
} >"$2.draft"
mv "$2.draft" "$2"
