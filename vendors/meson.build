# OCL_ICD_VENDORS=build/vendors uses the library without installing it.
configure_file(input: '../icd/jetcl.icd.in', output: 'jetcl.icd', configuration: {'LIBRARY': jetcl.full_path()})
