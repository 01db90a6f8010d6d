subdir('repair')
subdir('weights')
