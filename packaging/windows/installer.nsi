; The Windows installer. packaging/installer.py defines BUNDLE, OUTPUT, VERSION and PROCESSOR.
; It writes only to the user's own folders and registry, so it needs no administrator.

Target ${PROCESSOR}-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define CLASSES "Software\Classes"
!define FILE_TYPE "CiteSieve.Review"
!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\CiteSieve"
!define EXIT_RUNNING 3

Name "CiteSieve"
Caption "CiteSieve ${VERSION} Setup"
BrandingText "CiteSieve ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\CiteSieve"
InstallDirRegKey HKCU "${APPS_ENTRY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "CiteSieve"
VIAddVersionKey FileDescription "CiteSieve Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The CiteSieve authors"

!define MUI_ICON citesieve.ico
!define MUI_UNICON citesieve.ico
!define MUI_WELCOMEPAGE_TEXT "This installs CiteSieve ${VERSION} for you alone, and needs no \
    administrator.$\n$\nAn earlier version is replaced. Your projects and settings stay as they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "CiteSieve is in the Start menu, and a double click opens a project."
!define MUI_FINISHPAGE_RUN "$INSTDIR\citesieve.exe"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes CiteSieve and its settings. Your projects stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed program
    ${DoWhile} ${FileExists} "$INSTDIR\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
            "CiteSieve is running. Close it, then choose Retry." /SD IDCANCEL IDRETRY`
            SetErrorLevel ${EXIT_RUNNING}
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Never the whole folder: someone may have saved a project in it.
!macro RemoveProgram
    !insertmacro WaitUntilClosed citesieve.exe
    !insertmacro WaitUntilClosed citesieve-cli.exe
    RMDir /r "$INSTDIR\citesieve-libraries"
    Delete "$INSTDIR\citesieve.exe"
    Delete "$INSTDIR\citesieve-cli.exe"
    Delete "$INSTDIR\LICENSE.txt"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
    ${OrIfNot} ${RunningX64}
        MessageBox MB_ICONSTOP "CiteSieve needs 64-bit Windows 10 or newer." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    File /r "${BUNDLE}\*"

    ; The shortcut starts in this folder, which must not be the program's.
    SetOutPath "$PROFILE"
    CreateShortcut "$SMPROGRAMS\CiteSieve.lnk" "$INSTDIR\citesieve.exe"

    WriteRegStr HKCU "${CLASSES}\.citesieve" "" "${FILE_TYPE}"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "CiteSieve review"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\citesieve.exe,0"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\citesieve.exe" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${APPS_ENTRY}" DisplayName "CiteSieve"
    WriteRegStr HKCU "${APPS_ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${APPS_ENTRY}" DisplayIcon "$INSTDIR\citesieve.exe,0"
    WriteRegStr HKCU "${APPS_ENTRY}" Publisher "The CiteSieve authors"
    WriteRegStr HKCU "${APPS_ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${APPS_ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${APPS_ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${APPS_ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${APPS_ENTRY}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${APPS_ENTRY}" EstimatedSize $0
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\CiteSieve.lnk"
    DeleteRegKey HKCU "${CLASSES}\.citesieve"
    DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
    DeleteRegKey HKCU "${APPS_ENTRY}"
    ; The settings may hold a PubMed key. The practice review, in $APPDATA, is a project and stays.
    DeleteRegKey HKCU "Software\CiteSieve"
    RMDir /r "$LOCALAPPDATA\CiteSieve\Cache"
    RMDir "$LOCALAPPDATA\CiteSieve"
    ${RefreshShellIcons}
SectionEnd
