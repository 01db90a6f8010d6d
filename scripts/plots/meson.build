# Copied while configuring, so that the skinlab in a build folder finds them whatever was built.
foreach script : [
  'bars.gp', 'changes.gp', 'dots.gp', 'frame.gp', 'history.gp', 'lines.gp', 'measure.gp',
  'page.css', 'page.js', 'png.gp', 'rows.gp',
]
  configure_file(input: script, output: script, command: ['cp', '@INPUT@', '@OUTPUT@'],
    install_dir: plots_install_dir)
endforeach
