@echo off
rem Double-click this in File Explorer. Arguments go to `astragal serve`.
setlocal DisableDelayedExpansion
title Astragal
rem Every path below is relative, so that no character in the folder's name can break a line.
pushd "%~dp0"
if not exist scripts\prepare.py goto still_zipped

set "found="
call :try py -3
call :try python
call :try python3
rem An installer leaves Python off the PATH unless a box is ticked.
set "versions=317 316 315 314 313 312 311"
for %%V in (%versions%) do call :try "%LocalAppData%\Programs\Python\Python%%V\python.exe"
for %%V in (%versions%) do call :try "%ProgramFiles%\Python%%V\python.exe"
call :try "%LocalAppData%\Python\bin\python.exe"
call :try .venv\Scripts\python.exe
if not defined found goto no_python

set "extra="
for %%A in (%*) do if "%%~A"=="--discord" set "extra=discord"
call %found% scripts\prepare.py %extra%
if not "%errorlevel%"=="0" goto failed
.venv\Scripts\python.exe -m astragal serve %*
if not "%errorlevel%"=="0" goto failed
popd
exit /b 0

:try
rem Running it is the only test: the Microsoft Store puts a `python` on the PATH that is not one.
if defined found exit /b
call %* -c "import sys; sys.exit(sys.version_info < (3, 11))" <nul >nul 2>nul
if "%errorlevel%"=="0" set found=%*
exit /b

:still_zipped
echo This file works only inside Astragal's folder. If that is still a zip file, right-click it,
echo choose Extract All, and start again from the folder that appears.
goto failed

:no_python
echo Astragal needs Python 3.11 or newer, which is free.
echo Download it from https://www.python.org/downloads/, install it, and start again.

:failed
echo.
pause
popd
exit /b 1
