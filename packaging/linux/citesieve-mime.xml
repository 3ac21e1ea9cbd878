<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-citesieve">
    <comment>CiteSieve review</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="citesieve"/>
    <glob pattern="*.citesieve"/>
  </mime-type>
</mime-info>
