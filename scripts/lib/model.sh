# shellcheck shell=bash disable=SC2154
# ONNX Runtime and the default model, for search by meaning. Source common.sh first.

# find_runtime exports OUTLINE_MCP_TEST_RUNTIME, the path of the runtime's library.
find_runtime() {
  local library
  for library in "${OUTLINE_MCP_TEST_RUNTIME:-}" "$tools"/onnxruntime-cpp/lib/libonnxruntime.{so,dylib} \
    "$tools"/onnxruntime/onnxruntime/capi/libonnxruntime.{so.*,*.dylib}; do
    if [[ -f $library ]]; then
      export OUTLINE_MCP_TEST_RUNTIME=$library
      return
    fi
  done
  return 1
}

install_runtime() {
  # Without the last part the solver may pick a CUDA build.
  install_conda 'onnxruntime-cpp=*=*cpu*' && return
  have python3 || return 1
  say "Installing PyPI's onnxruntime in $tools"
  python3 -m pip install --quiet --no-deps --target "$tools/onnxruntime" 'onnxruntime>=1.24' >&2
}

# fetch_model exports OUTLINE_MCP_TEST_MODEL, the model's folder. The tests check its checksums.
fetch_model() {
  local file folder=${OUTLINE_MCP_TEST_MODEL:-$tools/all-MiniLM-L6-v2}
  for file in tokenizer.json onnx/model_quantized.onnx; do
    [[ -f $folder/$file ]] && continue
    say "Downloading the model's $file to $folder"
    curl --fail --silent --show-error --location --retry 3 --create-dirs --output "$folder/$file.$$" \
      "${HF_ENDPOINT:-https://huggingface.co}/Xenova/all-MiniLM-L6-v2/resolve/main/$file" || return 1
    mv "$folder/$file.$$" "$folder/$file"
  done
  export OUTLINE_MCP_TEST_MODEL=$folder
}

provide_model() { { find_runtime || { install_runtime && find_runtime; }; } && fetch_model; }
