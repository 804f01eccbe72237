import type { Ordinary } from './workload';

const FFMPEG = 'ffmpeg -v error -nostdin';

/** Five recordings in each of the folders. Noise compresses to the most random-looking bytes. */
const recordings = (folders: string): string => `for kind in ${folders}; do mkdir $kind
  for n in 1 2 3 4 5; do ${FFMPEG} -f lavfi -i anoisesrc=d=2:c=pink:r=44100 $kind/$n.wav; done; done`;

export const MEDIA: Ordinary[] = [
  {
    name: 'converting photos',
    needs: ['convert', 'mogrify'],
    script: `mogrify -resize 90% */*.jpg */*.png; for f in */*.png; do convert "$f" "\${f%.png}.jpeg"; rm "$f"; done
      mogrify -format gif */*.jpg; rm */*.jpg`,
  },
  {
    name: 'recordings to raw AAC, AC-3, MP2 and WMA',
    needs: ['ffmpeg'],
    prepare: `${recordings('aac ac3 mp2 wma')}`,
    script: `for kind in aac ac3 mp2 wma; do for f in $kind/*.wav; do ${FFMPEG} -i $f \${f%.wav}.$kind; rm $f; done; done`,
  },
  {
    name: 'recordings to WavPack, TTA, FLAC and Opus',
    needs: ['ffmpeg', 'wavpack', 'flac', 'opusenc'],
    prepare: `${recordings('wv tta flac opus')}`,
    script: `wavpack -qd wv/*.wav; flac -s --delete-input-file flac/*.wav
      for f in tta/*.wav; do ${FFMPEG} -i $f \${f%.wav}.tta; rm $f; done
      for f in opus/*.wav; do opusenc --quiet $f \${f%.wav}.opus; rm $f; done`,
  },
  {
    name: 'MP3 files made quieter, and tagged',
    needs: ['ffmpeg', 'lame', 'id3v2'],
    prepare: `${recordings('mp3')}; mv mp3 ~; mkdir mp3
      for f in ~/mp3/*; do lame --quiet -b 256 $f mp3/$(basename $f .wav).mp3; done`,
    script: `for f in mp3/*.mp3; do lame --quiet -b 256 --scale 0.5 ~/mp3/$(basename $f .mp3).wav $f; done
      sleep 2; id3v2 -a Benchmark mp3/*`,
  },
  {
    name: 'videos to MPEG-TS, FLV, MPEG and raw H.264',
    needs: ['ffmpeg'],
    prepare: `mkdir ts flv mpg h264; for n in 1 2 3 4; do ${FFMPEG} -f lavfi -i "testsrc=d=0.3:s=160x120,noise=alls=40:allf=t:all_seed=$n" -q:v 2 ts/$n.avi
      for kind in flv mpg h264; do cat ts/$n.avi - <<< $kind > $kind/$n.avi; done; done`,
    script: `for kind in ts flv mpg h264; do for f in $kind/*.avi; do ${FFMPEG} -i $f -q:v 2 \${f%.avi}.$kind; rm $f; done; done`,
  },
  {
    name: 'scans to DjVu, WebP and JPEG 2000',
    needs: ['c44', 'cwebp', 'convert'],
    script: `for f in {accounts,legal}/*.jpg; do c44 "$f"; rm "$f"; done
      for f in */*.png; do cwebp -quiet "$f" -o "\${f%.png}.webp"; rm "$f"; done
      for f in {photos,staff}/*.jpg; do convert "$f" "\${f%.jpg}.j2k"; rm "$f"; done`,
  },
  {
    name: 'photos optimised and tagged in place',
    needs: ['jpegoptim', 'optipng', 'exiftool'],
    script: `jpegoptim -q */*.jpg; optipng -quiet -o1 photos/*.png; exiftool -q -overwrite_original_in_place -Artist=Benchmark */*.jpg`,
  },
];
