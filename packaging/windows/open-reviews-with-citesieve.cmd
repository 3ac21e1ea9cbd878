@echo off
rem Open *.citesieve files with this bundle, for this user. Run it again after moving the bundle.
set "classes=HKCU\Software\Classes"
reg add "%classes%\.citesieve" /ve /d CiteSieve.Review /f
reg add "%classes%\CiteSieve.Review" /ve /d "CiteSieve review" /f
reg add "%classes%\CiteSieve.Review\DefaultIcon" /ve /d "%~dp0citesieve.exe,0" /f
reg add "%classes%\CiteSieve.Review\shell\open\command" /ve /d "\"%~dp0citesieve.exe\" \"%%1\"" /f
