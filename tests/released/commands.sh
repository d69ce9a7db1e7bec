#!/usr/bin/env bash
# Calls every released command, and compares what it prints, writes and exits with to
# transcript.txt, which the release itself printed, apart from the changes that have an upgrade step
# in CHANGELOG.md. It keeps to what the manual shows, and whatever may grow is cut to the released
# part.
#
# usage: tests/released/commands.sh PROGRAM
set -uo pipefail
export LC_ALL=C
here=$(dirname "$(realpath "$0")")
program=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/files"
cd "$work/files" || exit
unset DISPLAY WAYLAND_DISPLAY

# The call's status, what it printed, and a checksum of each file that it wrote in out/.
call() {
  echo "\$ kernelscope $*"
  "$program" "$@" > ../printed 2> /dev/null
  echo "status $?"
  "${keep[@]}" < ../printed
  [[ ! -d out ]] || find out -type f -print0 | sort -z | xargs -0r cksum
  rm -rf out
}
keep=(cat)

operations='^(gray|blur|sobel|canny|threshold|morph|clean|label|boxes|measure|chain|components|fill_holes|mask_boxes)$'

# Of CSV, the named columns, without the rows of operations that came later.
columns() {
  awk -F, -v names="$1" -v operations="$operations" '
    NR == 1 { for (i = 1; i <= NF; ++i) place[$i] = i; count = split(names, wanted, ",") }
    NR == 1 || !("op" in place) || $place["op"] ~ operations {
      for (i = 1; i <= count; ++i) printf "%s%s", wanted[i] in place ? $place[wanted[i]] : "?", i < count ? "," : "\n"
    }'
}

lasting_versions() {
  awk -v operations="$operations" '$1 ~ operations && $2 ~ /^(reference|cpu|naive|tuned)$/ {print $1, $2}'
}

flags() {
  local command flags flag help
  while read -r command flags; do
    help=$("$program" "$command" --help)
    echo "$command --help: status $?"
    for flag in $flags; do grep -qE -- "[ ,]${flag}[ ,]" <<< "$help" || echo "lacks $flag"; done
  done < "$here/flags.txt"
}

inputs() {
  for pattern in ramps shapes noise spiral checker pebbles segments; do
    call generate "$pattern" --size 67x45 --seed 3 -o out/a.ppm
    call generate "$pattern" --size 67x45 --seed 3 --mask -o out/a.npy
  done
  mkdir -p photos/more masks
  "$program" generate shapes --size 160x90 -o photos/a.ppm
  "$program" generate shapes --size 90x60 --seed 1 -o photos/more/b.png
  "$program" generate shapes --size 160x90 --mask -o masks/a.png
  printf 'P2 4 3 255\n0 7 7 0\n9 0 0 7\n9 255 0 0\n' > tiny.pgm
  printf 'P2 3 1 4095\n100 2000 4095\n' > deep.pgm
  printf 'P3 2 1 255\n1 2 0 5 5 5\n' > colours.ppm
  printf '7,0,seven\n*,1,other\n' > classes.txt
  echo photos/a.ppm > list.txt
  "$program" generate pebbles --size 160x90 -o pebbles.png
  cp "$here"/presets/*.json .
}

pictures() {
  local options
  while read -ra options; do
    call "${options[0]}" photos/a.ppm -o out/a.npy "${options[@]:1}"
  done << 'END'
gray
gray --weights fast --quiet
gray --kernel reference --block 32x8
gray --max-pixels 100
gray --blur 3
blur
blur --blur 0
blur --blur 9 --sigma 2 --weights fast
blur --blur 4
blur --sigma -1
sobel
sobel --blur 3 --kernel cpu
sobel --low 3
canny
canny --blur 0 --low 30.5 --high 90 --l2
canny --low -1
canny --kernel best
canny --block 64x64
label --threshold 90 --connectivity 4
label --threshold otsu --invert
label --threshold 90 --blur 5 --low 9
label --from edges
label --from edges --blur 0 --high 60 --invert --connectivity 4 --threshold otsu
label --threshold 256
label --threshold -1
label --connectivity 6
label --adaptive 21 --offset -5 --morph open --specks 9
threshold --threshold otsu --invert
threshold --adaptive 15 --offset 4 --channel green
threshold --adaptive 15 --threshold 9
morph --morph dilate --morph-size 5 --morph-shape disc --crop 70x50+9+8
morph --morph close --from threshold --threshold 120
morph --morph close --from edges
morph
clean --threshold 99 --holes all --specks 30 --clear-border
clean --threshold 99 --holes 4 --keep-largest --connectivity 4
END
  call label tiny.pgm --from ids --background 9 -o out/a.npy
  call clean tiny.pgm --specks 1 -o out/a.pgm
  call gray deep.pgm -o out/a.pgm --range full
  call gray deep.pgm -o out/a.pgm --range 1000,3000
  call sobel photos -o out --format pgm
  call sobel photos -r -j 2 -o out/ --format npy
  call label --list list.txt -o out --format pgm --threshold otsu
  call canny photos/a.ppm absent.png -o out --format ppm
  call canny photos/a.ppm
  call canny -o out/a.pgm
  "$program" canny photos/a.ppm -q -o edges.png 2> /dev/null
  "$program" label edges.png -q -o labels.tif > /dev/null 2>&1
  call boxes labels.tif --min-area 80 --format csv
}

boxes() {
  for format in json coco yolo; do call boxes tiny.pgm --format "$format"; done
  call boxes tiny.pgm --format coco --segmentation rle --ignore 8-255
  call boxes tiny.pgm --background none --ignore 255,9 --format csv
  call boxes tiny.pgm --background none --min-area 3 --max-area 5 --format csv
  call boxes tiny.pgm --background 7 --split --connectivity 4 --format csv
  call boxes tiny.pgm --format coco --classes classes.txt --photo-ext jpg
  call boxes tiny.pgm --from threshold --threshold 8 --background 1 --format csv
  call boxes colours.ppm --ids rgb --format csv
  call boxes masks --photos photos --format yolo -o out
  call boxes masks/a.png -o out/a.csv --overlay out/a.ppm
  call boxes photos/a.ppm --from threshold --threshold otsu -o out/a.json --overlay out/a.ppm
  call boxes photos/a.ppm --from edges --low 20 --min-area 60 --overlay out/a.ppm --format csv
  call boxes tiny.pgm --format xml
  call boxes absent.png
  mkdir -p classes/{cat,dog}
  cp tiny.pgm classes/cat/yard.pgm
  cp tiny.pgm classes/dog/yard.pgm
  call boxes classes -r --classes-from-folders --format yolo -o out/
}

measures() {
  local box=file,frame,id,x0,y0,x1,y1,width,height,area
  local shape=centroid_x,centroid_y,diameter,perimeter,major_axis,minor_axis,angle
  keep=(columns "$box,$shape")
  call measure tiny.pgm --format csv
  call measure tiny.pgm --split --connectivity 4 --crop 3x2+1+0 --format csv
  keep=(columns 'id,area,min,max,mean,unit,area_scaled,width_scaled,perimeter_scaled')
  call measure masks --photos photos --pixel-size 0.65um --min-area 90 --format csv
  call measure pebbles.png --preset count.json --format csv
  call measure pebbles.png --preset count.json --threshold otsu --min-area 250 --format csv
  keep=(columns "$box")
  call boxes pebbles.png --preset edges.json --format csv
  call measure tiny.pgm --preset mask.json --format csv
  keep=(cat)
  call clean pebbles.png --preset count.json -o out/a.npy
  call sobel pebbles.png --preset sobel.json -o out/a.npy
}

trials() {
  keep=(columns 'op,kernel,block,width,height,id_bits,result,differences,row,column,note')
  call verify all --size 67x45 --only cpu --format csv
  call verify all photos/a.ppm --mask masks/a.png --id-bits 16,32 --kernel cpu --format csv
  call verify boxes photos/a.ppm --from edges --kernel cpu --every-block --timeout 9 --format csv
  keep=(columns 'op,kernel,width,height,id_bits,samples,floor_us,times_floor,speedup,startup_us,upload_us,download_us')
  call bench all --pattern noise --seed 2 --size 67x45 --kernel cpu --repeat 3 --warm --format csv
  call bench chain photos/a.ppm --only cpu --repeat 1 --format csv
  keep=(columns 'op,kernel,batch,stage,launches,registers,shared_bytes,occupancy,share')
  call bench sobel --size 67x45 --batch 3 --kernel cpu --stages --format csv
  keep=(columns 'op,kernel,batch,samples')
  call bench sam --size 67x45 --batch 2 --kernel cpu --repeat 2 --format csv
  keep=(cat)
  call verify sharpen
  call sweep canny --kernel cpu
  CUDA_VISIBLE_DEVICES='' call sweep sobel
  CUDA_VISIBLE_DEVICES='' call trace sobel --rows lines
  CUDA_VISIBLE_DEVICES='' call sobel tiny.pgm -o out/a.pgm --kernel tuned
  CUDA_VISIBLE_DEVICES='' call sobel tiny.pgm -o out/a.pgm --device 0
}

others() {
  keep=(lasting_versions)
  call list
  call list canny --blocks
  keep=(true)
  call info
  keep=(sed 's|.*/||')
  mkdir kernels
  for operation in gray blur sobel canny threshold morph clean label boxes sobel; do
    call new-kernel "$operation" kernels
  done
  call new-operation turn kernels --example transpose
  # Without a display, only EGL can draw it.
  __EGL_VENDOR_LIBRARY_FILENAMES='' call view tiny.pgm --op boxes --window 640x480 --no-interop --screenshot out/a.png
  call view tiny.pgm --op sharpen
  call cany
}

{ flags; inputs; pictures; boxes; measures; trials; others; } > ../transcript
diff -u "$here/transcript.txt" ../transcript && echo "$(grep -c '^\$' ../transcript) calls as released"
