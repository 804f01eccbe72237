/** What a file's name and place say about it. Nothing here names a program. */
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import MEDIA_EXTENSIONS from './media-extensions.json';
import { extensionOf, split } from './names';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** What people make and keep. */
const DOCUMENTS = words(`txt md rtf tex csv tsv pdf doc docx docm odt xls xlsx xlsm ods ppt pptx odp
  odg pages numbers vsd vsdx one epub eml msg pst ost mbox jpg jpeg png gif tif tiff bmp webp heic
  avif raw cr2 cr3 nef arw dng psd xcf ai indd dwg dxf dcm mp3 wav flac ogg m4a mp4 mov avi mkv webm
  zip rar 7z kdbx accdb mdb qbw`);

const MEDIA = new Set(MEDIA_EXTENSIONS);

const ARCHIVES =
  words(`tar tgz gz bz2 bz3 tbz2 xz txz zst tzst lz4 lz lzma lzo lrz br z zz zip 7z rar cpio
  iso cab wim dar zpaq sqfs squashfs`);

/** Other endings that ordinary work gives to files. */
const FAMILIAR = words(`bak backup old orig save saved sav prev new tmp temp part partial swp log
  done processed sent ok err failed imported archived disabled off sample example dist in out json
  yaml yml toml ini conf cfg xml html htm xhtml css svg rst adoc markdown text sql db sqlite dat bin
  js mjs cjs jsx ts tsx py rb go rs c h cc cpp hpp java sh php jpe jp2 jxl ico ppm pgm pnm tga eps ps
  opus aac m4v mpg parquet avro npy pkl mo o a d s lo la obj gch rlib rmeta map so pyc class jar`);

/** How a program marks a file that it has taken on, or is done with. It may add its own number. */
const WORKING_SUFFIX =
  /^_?(in[_-]?(progress|process|flight|use|work)|wip|busy|ready|active|taken|hold|held|retry|error|bad|invalid|unsent|lock|(un)?(process|work|claim|queu|import|export|upload|download|send|sync|pars|load|convert|ingest|index|handl|read|stag|pend|wait|runn|complet|finish|reject|skipp|review|approv|print|transferr?|cop[yi]|mov|deliver|receiv|check|verif[yi]|scann|consum|archiv|reserv)(e|ed|ing)?)([_-]\w*)?$/;

const BY_PRODUCT_FOLDER = new RegExp(
  String.raw`[\\/](\.[^\\/]+|node_modules|bower_components|site-packages|dist-packages|vendor|venv|pkg[\\/]mod|__pycache__|_?build|_site|dist|target|obj|coverage|caches?|te?mp|logs?|spool|thumbnails|trash|\$recycle\.bin|appdata)[\\/]`,
  'i',
);
const BY_PRODUCT_NAME =
  /(\.(log|out|err|pid|lock|tmp|part|swp)([.-][\d.-]+)?|[._-](log|wal|shm|journal)|~)$/i;

/** Where updates and installers work. */
const SYSTEM_FOLDER = new RegExp(
  String.raw`^[a-z]:\\(windows(\.old)?|program files( \(x86\))?|programdata|config\.msi|msocache|recovery|system volume information|\$[^\\]+)\\|^/(usr|etc|bin|sbin|lib\w*|boot|opt|snap|nix|run|proc|sys|dev|var/lib)/`,
  'i',
);

export function isDocument(path: string): boolean {
  return DOCUMENTS.has(extensionOf(path));
}

export function isArchive(path: string): boolean {
  return ARCHIVES.has(extensionOf(path));
}

export function isMedia(path: string): boolean {
  return MEDIA.has(extensionOf(path));
}

/** By their names, the one is a picture, recording or video, and the other the same in another format. */
export function isConversion(original: string, copy: string): boolean {
  return isMedia(original) && isMedia(copy) && extensionOf(original) !== extensionOf(copy);
}

/** Numbers and dates, as rotation adds them, are familiar too. */
export function hasUnfamiliarExtension(path: string): boolean {
  const extension = extensionOf(path);
  if (/^[\d_-]*$|~$|^(dpkg|rpm|ucf)/.test(extension) || WORKING_SUFFIX.test(extension))
    return false;
  return ![DOCUMENTS, ARCHIVES, FAMILIAR].some((known) => known.has(extension));
}

/** Logs, caches, dependencies and the like, which programs empty and remove all day. */
export function isByProduct({ path, folder }: Pick<FileEvent, 'path' | 'folder'>): boolean {
  if (!folder && SYSTEM_FOLDER.test(path)) return true;
  // Whoever chose to watch a folder wants it protected, whatever it is called.
  const below =
    folder && path.startsWith(folder)
      ? path.slice(folder.replace(/\/$|(?<=^[a-z]:)\\$/i, '').length)
      : path;
  return BY_PRODUCT_FOLDER.test(below) || BY_PRODUCT_NAME.test(split(path).name);
}
