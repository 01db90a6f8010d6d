plots_install_dir = get_option('datadir') / 'skinlab' / 'plots'

# The way from the installed program to its plot scripts. Meson gives a folder as an absolute path
# only where it lies outside the prefix.
installed_plots = get_option('prefix') / plots_install_dir
if not get_option('bindir').startswith('/')
  installed_plots = plots_install_dir
  foreach part : get_option('bindir').split('/')
    installed_plots = '..' / installed_plots
  endforeach
endif

report_dep = declare_dependency(
  link_with: static_library('report',
    files(
      'datasets.c', 'details.c', 'document.c', 'drawing.c', 'errors.c', 'export.c', 'fleet.c',
      'fleet_kernels.c', 'fleet_ranks.c', 'gaps.c', 'history.c', 'kernels.c', 'ladder.c',
      'machines.c', 'mean.c', 'plot.c', 'ratio_export.c', 'ratio_pages.c', 'ratios.c',
      'report.c', 'roofline.c', 'settings.c', 'sizes.c', 'slices.c', 'table.c', 'threads.c',
    ),
    c_args: '-DINSTALLED_PLOTS="@0@"'.format(installed_plots),
    dependencies: [results_dep, track_dep, libm],
  ),
  dependencies: [results_dep, track_dep, libm],
)
