<?php

$cfg['Servers'][1] = ['host' => '127.0.0.1', 'port' => getenv('DATABASE_PORT'), 'verbose' => 'Shop'];
$cfg['blowfish_secret'] = 'a made-up secret of 32 letters..';
$cfg['TempDir'] = __DIR__ . '/../tmp';
$cfg['SessionSavePath'] = __DIR__ . '/..';
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
