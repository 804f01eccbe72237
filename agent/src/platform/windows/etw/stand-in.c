/*
 * A stand-in for ETW, for tests. The compiler checks its functions and structures against Windows'
 * headers. The events' own layouts are those of the manifest of Microsoft-Windows-Kernel-File.
 *
 * It observes nothing. It reports what a test lists in C:\etw\journal, and the self-test's write.
 * As ETW does, it delivers only what was enabled, and only after a flush. Files in C:\etw steer it,
 * and each session is a file in C:\etw\sessions.
 */
#define _WMI_SOURCE_
#define _EVNT_SOURCE_
#include <windows.h>
#include <evntrace.h>
#include <evntcons.h>
#include <stdio.h>
#include <wchar.h>

#define MAX_EVENTS 20000
#define PATH_LENGTH 400

static const GUID KERNEL_FILE = {0xedd08927, 0x9cc4, 0x4e65, {0xb9, 0x70, 0xc2, 0x56, 0x0f, 0xb5, 0xc2, 0x89}};
static const GUID KERNEL_PROCESS = {0x22fb2cd6, 0x0e7b, 0x422b, {0xa0, 0xc7, 0x2f, 0xad, 0x1f, 0xd0, 0xe7, 0x16}};

#pragma pack(push, 1)
typedef struct { ULONG64 FileKey; WCHAR FileName[PATH_LENGTH]; } NameArgs;
typedef struct {
  ULONG64 Irp, FileObject;
  ULONG IssuingThreadId, CreateOptions, CreateAttributes, ShareAccess;
  WCHAR FileName[PATH_LENGTH];
} CreateArgs;
typedef struct {
  ULONG64 ByteOffset, Irp, FileObject, FileKey;
  ULONG IssuingThreadId, IOSize, IOFlags, ExtraFlags;
} WriteArgs;
typedef struct {
  ULONG64 Irp, FileObject, FileKey, ExtraInformation;
  ULONG IssuingThreadId, InfoClass;
  WCHAR FilePath[PATH_LENGTH];
} PathArgs;
#pragma pack(pop)

static struct { GUID id; ULONGLONG keywords; } enabled[8];
static int enabledCount;
static GUID registered;
static WCHAR sessionFile[MAX_PATH];
static PEVENT_RECORD_CALLBACK callback;
static EVENT_RECORD events[MAX_EVENTS];
static volatile LONG logged, flushed;
static long journalOffset;

static BOOL exists(const WCHAR *path) { return GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES; }

static void fileOfSession(WCHAR *path, LPCWSTR name) {
  wcscpy(path, L"C:\\etw\\sessions\\");
  wcscat(path, name);
}

static LONGLONG now(void) {
  LARGE_INTEGER time;
  GetSystemTimeAsFileTime((FILETIME *)&time);
  return time.QuadPart;
}

static void logEvent(const GUID *provider, ULONGLONG keyword, USHORT id, UCHAR version, ULONG pid,
                     LONGLONG at, const void *data, size_t size) {
  BOOL isEnabled = FALSE;
  for (int n = 0; n < enabledCount; n++)
    isEnabled |= IsEqualGUID(provider, &enabled[n].id) && (keyword & enabled[n].keywords);
  if (!isEnabled || logged == MAX_EVENTS) return;
  EVENT_RECORD *event = &events[logged];
  event->EventHeader.Flags = EVENT_HEADER_FLAG_64_BIT_HEADER;
  event->EventHeader.ProviderId = *provider;
  event->EventHeader.ProcessId = pid;
  event->EventHeader.ThreadId = 0x7777;
  event->EventHeader.TimeStamp.QuadPart = at;
  event->EventHeader.EventDescriptor.Id = id;
  event->EventHeader.EventDescriptor.Version = version;
  event->UserData = memcpy(malloc(size), data, size);
  event->UserDataLength = size;
  logged++;
}

/* `number` is the options of an open, the flags of a write, or the id of a process that starts. */
static void logAct(const char *act, ULONG pid, LONGLONG at, ULONG64 object, ULONG number, const WCHAR *given) {
  WCHAR path[PATH_LENGTH] = L"";
  if (given[0] && given[1] == L':') {
    QueryDosDeviceW((WCHAR[]){given[0], L':', 0}, path, PATH_LENGTH);
    given += 2;
  }
  wcscat(path, given);
  size_t unused = sizeof path - (wcslen(path) + 1) * sizeof(WCHAR);
  object |= 0xffff800000000000;
  ULONG64 key = object ^ 0x100000000;
  NameArgs name = {key};
  CreateArgs create = {1, object, 2, number, 3, 7};
  WriteArgs write = {0, 1, object, key, 2, 4098, number, 2};
  PathArgs change = {1, object, key, 0, 2, 13};
  wcscpy(name.FileName, path);
  wcscpy(create.FileName, path);
  wcscpy(change.FilePath, path);

#define FILE_EVENT(text, keyword, id, version, args, size) \
  if (!strcmp(act, text)) logEvent(&KERNEL_FILE, keyword, id, version, pid, at, &args, size)
  FILE_EVENT("name", 0x10, 10, 0, name, sizeof name - unused);
  FILE_EVENT("unname", 0x10, 11, 0, name, sizeof name - unused);
  FILE_EVENT("open", 0x80, 12, 1, create, sizeof create - unused);
  FILE_EVENT("write", 0x200, 16, 1, write, sizeof write);
  FILE_EVENT("short-write", 0x200, 16, 1, write, 10);
  FILE_EVENT("later-write", 0x200, 16, 2, write, sizeof write);
  FILE_EVENT("delete", 0x400, 26, 1, change, sizeof change - unused);
  FILE_EVENT("rename", 0x800, 27, 1, change, sizeof change - unused);
  FILE_EVENT("create", 0x1000, 30, 1, create, sizeof create - unused);
  if (!strcmp(act, "start")) logEvent(&KERNEL_PROCESS, 0x10, 1, 3, pid, at, &number, sizeof number);
}

/* Each line is: act, process id, epoch milliseconds, file object, number, |path. */
static void readJournal(void) {
  FILE *journal = fopen("C:\\etw\\journal", "rb");
  if (!journal) return;
  fseek(journal, journalOffset, SEEK_SET);
  char line[1024], act[16];
  while (fgets(line, sizeof line, journal) && strchr(line, '\n')) {
    unsigned long pid, object, number;
    long long ms;
    WCHAR path[PATH_LENGTH];
    journalOffset = ftell(journal);
    *strchr(line, '\n') = 0;
    sscanf(line, "%15s %lu %lld %lu %lu", act, &pid, &ms, &object, &number);
    MultiByteToWideChar(CP_UTF8, 0, strchr(line, '|') + 1, -1, path, PATH_LENGTH);
    logAct(act, pid, (ms + 11644473600000) * 10000, object, number, path);
  }
  fclose(journal);
}

/* The self-test's child writes its process id to its file. */
static void findProbes(void) {
  WCHAR temporary[MAX_PATH], path[PATH_LENGTH];
  WIN32_FIND_DATAW found;
  GetTempPathW(MAX_PATH, temporary);
  HANDLE search = FindFirstFileW(wcscat(wcscpy(path, temporary), L"redoubt-etw-*"), &found);
  if (search == INVALID_HANDLE_VALUE) return;
  do {
    unsigned long pid;
    FILE *probe = _wfopen(wcscat(wcscat(wcscpy(path, temporary), found.cFileName), L"\\probe"), L"rb");
    if (!probe) continue;
    if (fscanf(probe, "%lu", &pid) == 1 && !exists(L"C:\\etw\\blind")) {
      ULONG writer = exists(L"C:\\etw\\wrong-process") ? 4 : pid;
      logAct("start", 0, now(), 0, pid, L"");
      logAct("open", writer, now(), 0xabc, 2 << 24, path);
      logAct("write", writer, now(), 0xabc, 0, L"");
    }
    fclose(probe);
  } while (FindNextFileW(search, &found));
  FindClose(search);
}

ULONG WINAPI StartTraceW(PTRACEHANDLE handle, LPCWSTR name, PEVENT_TRACE_PROPERTIES properties) {
  size_t needed = properties->LoggerNameOffset + (wcslen(name) + 1) * sizeof(WCHAR);
  if (properties->LoggerNameOffset < sizeof *properties || properties->Wnode.BufferSize < needed)
    return ERROR_BAD_LENGTH;
  if (!(properties->Wnode.Flags & WNODE_FLAG_TRACED_GUID) || properties->Wnode.ClientContext != 2 ||
      properties->LogFileMode != EVENT_TRACE_REAL_TIME_MODE || properties->LogFileNameOffset ||
      properties->MaximumBuffers < properties->MinimumBuffers || properties->MaximumFileSize)
    return ERROR_INVALID_PARAMETER;
  fileOfSession(sessionFile, name);
  HANDLE file = CreateFileW(sessionFile, GENERIC_WRITE, 7, NULL, CREATE_NEW, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) return ERROR_ALREADY_EXISTS;
  CloseHandle(file);
  WIN32_FILE_ATTRIBUTE_DATA journal;
  if (GetFileAttributesExW(L"C:\\etw\\journal", GetFileExInfoStandard, &journal))
    journalOffset = journal.nFileSizeLow;
  *handle = 0x100000021;
  return ERROR_SUCCESS;
}

ULONG WINAPI EnableTraceEx2(TRACEHANDLE handle, LPCGUID provider, ULONG control, UCHAR level, ULONGLONG any,
                            ULONGLONG all, ULONG timeout, PENABLE_TRACE_PARAMETERS parameters) {
  if (handle != 0x100000021 || control != EVENT_CONTROL_CODE_ENABLE_PROVIDER ||
      level < TRACE_LEVEL_INFORMATION || all)
    return ERROR_INVALID_PARAMETER;
  enabled[enabledCount].id = *provider;
  enabled[enabledCount++].keywords = any;
  return ERROR_SUCCESS;
}

ULONG WINAPI ControlTraceW(TRACEHANDLE handle, LPCWSTR name, PEVENT_TRACE_PROPERTIES properties, ULONG control) {
  WCHAR file[MAX_PATH];
  fileOfSession(file, name);
  if (!exists(file)) return ERROR_WMI_INSTANCE_NOT_FOUND;
  if (control == EVENT_TRACE_CONTROL_STOP) return DeleteFileW(file) ? ERROR_SUCCESS : GetLastError();
  if (control != EVENT_TRACE_CONTROL_FLUSH) return ERROR_INVALID_PARAMETER;
  readJournal();
  findProbes();
  flushed = logged;
  properties->EventsLost = exists(L"C:\\etw\\lose-events");
  properties->RealTimeBuffersLost = exists(L"C:\\etw\\lose-buffers");
  return ERROR_SUCCESS;
}

ULONG WINAPI QueryAllTracesW(PEVENT_TRACE_PROPERTIES *all, ULONG room, PULONG count) {
  WIN32_FIND_DATAW found;
  HANDLE search = FindFirstFileW(L"C:\\etw\\sessions\\*", &found);
  *count = 0;
  do {
    if (found.cFileName[0] == L'.' || *count == room) continue;
    PEVENT_TRACE_PROPERTIES properties = all[(*count)++];
    wcscpy((WCHAR *)((char *)properties + properties->LoggerNameOffset), found.cFileName);
  } while (FindNextFileW(search, &found));
  FindClose(search);
  return ERROR_SUCCESS;
}

TRACEHANDLE WINAPI OpenTraceW(PEVENT_TRACE_LOGFILEW logfile) {
  WCHAR file[MAX_PATH];
  fileOfSession(file, logfile->LoggerName);
  if (logfile->LogFileName || wcscmp(file, sessionFile) ||
      logfile->ProcessTraceMode != (PROCESS_TRACE_MODE_REAL_TIME | PROCESS_TRACE_MODE_EVENT_RECORD))
    return (TRACEHANDLE)INVALID_HANDLE_VALUE;
  callback = logfile->EventRecordCallback;
  return 0x42;
}

ULONG WINAPI ProcessTrace(PTRACEHANDLE handles, ULONG count, LPFILETIME start, LPFILETIME end) {
  if (count != 1 || handles[0] != 0x42) return ERROR_INVALID_HANDLE;
  for (LONG delivered = 0; exists(sessionFile); Sleep(5)) {
    if (exists(L"C:\\etw\\crash")) TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
    while (delivered < flushed) callback(&events[delivered++]);
  }
  return ERROR_SUCCESS;
}

ULONG WINAPI EventRegister(LPCGUID provider, PENABLECALLBACK onEnable, PVOID context, PREGHANDLE handle) {
  registered = *provider;
  *handle = 0x200000007;
  return ERROR_SUCCESS;
}

ULONG WINAPI EventWriteString(REGHANDLE handle, UCHAR level, ULONGLONG keyword, PCWSTR text) {
  if (handle != 0x200000007) return ERROR_INVALID_HANDLE;
  logEvent(&registered, keyword, 0, 0, GetCurrentProcessId(), now(), text, (wcslen(text) + 1) * sizeof(WCHAR));
  return ERROR_SUCCESS;
}
