<?php

$conf['title'] = 'Tern Sailing Club';
$conf['savedir'] = '..';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['useheading'] = 1;
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['autopasswd'] = 0;
